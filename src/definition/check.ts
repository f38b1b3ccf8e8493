import type { Json } from '../core/json.ts';
import { formatPath, type Problem } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { checkApprovals } from './checks/approvals.ts';
import { checkBudgets } from './checks/budgets.ts';
import { checkCalls } from './checks/calls.ts';
import { checkCommands } from './checks/commands.ts';
import { checkConnections } from './checks/connections.ts';
import { checkFields } from './checks/fields.ts';
import { checkInputs } from './checks/inputs.ts';
import { checkJumps } from './checks/jumps.ts';
import { checkMocks } from './checks/mocks.ts';
import { checkNames, checkStepCount } from './checks/names.ts';
import { checkPolls } from './checks/polls.ts';
import { checkReferences } from './checks/references.ts';
import { checkRequests } from './checks/requests.ts';
import type { CheckContext, Finding, Rule, Subject } from './checks/rule.ts';
import { checkTests } from './checks/tests.ts';
import { LIMITS } from './limits.ts';
import { listed } from './listed.ts';
import { problemsOf, safeParse } from './problems.ts';
import { salvageDefinition } from './salvage.ts';
import { type Definition, definition as definitionSchema } from './schema/definition.ts';
import { valuesIn } from './size.ts';
import { structureProblems } from './structure.ts';
import { placedSteps } from './tree.ts';

export type { CheckContext };

interface Checked {
  /** Only if there are no problems. */
  definition?: Definition;
  problems: Problem[];
  warnings: Problem[];
}

const RULES: readonly Rule[] = [
  checkNames,
  checkInputs,
  checkReferences,
  checkConnections,
  checkCommands,
  checkRequests,
  checkFields,
  checkPolls,
  checkJumps,
  checkApprovals,
  checkBudgets,
  checkCalls,
  checkTests,
  checkMocks,
];

/** Finds every problem at once: where the schema is not met, the rules still run on whatever does fit it. */
export function checkDefinition(value: Json, context: CheckContext): Checked {
  const unsafe = structureProblems(value);
  if (unsafe.length > 0) return { problems: listed(unsafe), warnings: [] };
  const size = valuesIn(value);
  if (size > LIMITS.values) {
    const message = msg('definition.tooManyValues', { size, limit: LIMITS.values });
    return { problems: [{ path: [], message }], warnings: [] };
  }

  const parsed = safeParse(definitionSchema, value);
  const problems = parsed.success ? [] : problemsOf(parsed.error, value);
  const definition = parsed.data ?? salvageDefinition(value);
  const subject = subjectOf(definition, context, problems);
  // Some rules compare every step with every other, so they are kept from an unbounded number.
  const tooMany = checkStepCount(subject);
  if (tooMany) return { problems: listed([tooMany, ...problems]), warnings: [] };

  const reported = new Set(problems.map(({ path }) => formatPath(path)));
  const warnings: Problem[] = [];
  for (const { isWarning, ...finding } of findingsOf(subject)) {
    if (!reported.has(formatPath(finding.path))) (isWarning ? warnings : problems).push(finding);
    if (problems.length > LIMITS.problems) break;
  }
  const checked = { problems: listed(problems), warnings: listed(warnings) };
  return problems.length > 0 ? checked : { definition, ...checked };
}

/** Each once: a name may be used twice in one template, and a step is checked for each choice of connection. */
function* findingsOf(subject: Subject): Iterable<Finding> {
  const seen = new Set<string>();
  for (const rule of RULES) {
    for (const finding of rule(subject)) {
      const key = JSON.stringify(finding);
      if (!seen.has(key)) yield finding;
      seen.add(key);
    }
  }
}

function subjectOf(
  definition: Definition,
  context: CheckContext,
  schemaProblems: readonly Problem[],
): Subject {
  const places = placedSteps(definition);
  const damaged = new Set(
    schemaProblems.flatMap(({ path }) => path.map((_, i) => formatPath(path.slice(0, i + 1)))),
  );
  return {
    definition,
    context,
    places,
    byName: new Map(places.toReversed().map((placed) => [placed.step.name, placed])),
    isDamaged: (path) => damaged.size > 0 && damaged.has(formatPath(path)),
  };
}
