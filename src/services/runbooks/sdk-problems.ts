import type { Problem } from '../../core/refusal.ts';
import type { Definition } from '../../definition/schema/definition.ts';
import { placedSteps } from '../../definition/tree.ts';

/** A step that already has a problem may be incomplete, so the SDK's schema is not asked about it. */
export async function sdkProblems(draft: Definition, known: readonly Problem[]): Promise<Problem[]> {
  const found = placedSteps(draft).map(async ({ step, path }) => {
    if (step.type !== 'aws' || known.some((problem) => path.every((part, i) => problem.path[i] === part)))
      return [];
    // Loading the AWS SDK takes longer than all the rest of a check.
    const { awsSchemaProblems } = await import('../../actions/aws/check.ts');
    return (await awsSchemaProblems(step)).map((problem) => ({
      ...problem,
      path: [...path, ...problem.path],
    }));
  });
  return (await Promise.all(found)).flat();
}
