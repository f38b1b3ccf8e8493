import { awsSchemaProblems } from '../../src/actions/aws/check.ts';
import { mapValues } from '../../src/core/json.ts';
import { formatPath } from '../../src/core/refusal.ts';
import { checkDefinition } from '../../src/definition/check.ts';
import { stepsOf } from '../../src/definition/reach.ts';
import { runTests } from '../../src/simulation/run-tests.ts';
import { translate } from '../../src/text/translate.ts';

const said = ({ path, message }) => `${formatPath(path)}: ${translate(message, 'en')}`;

/** A definition that has no problem. */
export async function valid(value, context = {}) {
  const { definition, problems } = checkDefinition(value, {
    maxCommandTimeoutSeconds: 300,
    ...context,
  });
  const awsSteps = definition ? stepsOf(definition).filter((step) => step.type === 'aws') : [];
  const all = [...problems, ...(await Promise.all(awsSteps.map(awsSchemaProblems))).flat()];
  if (all.length > 0) throw new Error(all.map(said).join('\n'));
  return definition!;
}

/** What the tests of the first of these runbooks find wrong. */
export async function complaints(values: Record<string, object>) {
  const checked = mapValues(values, async (value, slug) => [slug, await valid(value)]);
  const definitions = Object.fromEntries(await Promise.all(Object.values(checked)));
  const results = await runTests(Object.keys(values)[0], definitions);
  return results.flatMap(({ problems }) => problems.map(said));
}
