import { msg } from '../../text/message.ts';
import { tooBig } from '../complaints.ts';
import { estimatedSeconds, itemsByCount, openEndedItems } from '../estimate.ts';
import { LIMITS } from '../limits.ts';
import type { StepOf } from '../schema/steps.ts';
import { executionsOf, innerSteps } from '../tree.ts';
import { type Findings, ofType, problem, type Subject } from './rule.ts';

type Container = StepOf<'retry_loop' | 'for_each' | 'parallel'>;

export function* checkBudgets(subject: Subject): Findings {
  for (const { step, path } of ofType(subject, 'retry_loop', 'for_each', 'parallel')) {
    const size = Math.max(1, allowedRounds(step)) * executionsOf(innerSteps(step));
    if (size > LIMITS.innerExecutions) {
      yield problem(path, msg('definition.tooManyExecutions', { size, limit: LIMITS.innerExecutions }));
    } else if (
      step.type === 'for_each' &&
      Array.isArray(step.items) &&
      step.items.length > itemsByCount(step)
    ) {
      yield problem([...path, 'items'], tooBig(step.items, itemsByCount(step)));
    }
  }
  const openItems = openEndedItems(subject.definition);
  const estimates = subject.places
    .filter(({ parent }) => !parent)
    .map(({ step, path }) => ({ path, seconds: estimatedSeconds(step, openItems) }));
  const seconds = estimates.reduce((sum, estimate) => sum + estimate.seconds, 0);
  const [longest] = estimates.toSorted((a, b) => b.seconds - a.seconds);
  if (longest && seconds > LIMITS.estimatedTime) {
    yield problem(longest.path, msg('definition.estimateTooLong', { seconds, limit: LIMITS.estimatedTime }));
  }
}

function allowedRounds(step: Container): number {
  if (step.type === 'parallel') return 1;
  return step.type === 'retry_loop' ? step.max_attempts : itemsByCount(step);
}
