import { msg } from '../../text/message.ts';
import { tooBig } from '../complaints.ts';
import { LIMITS } from '../limits.ts';
import type { Step, StepOf } from '../schema/steps.ts';
import { automaticRetries, executionsOf, innerSteps, mostItems } from '../tree.ts';
import { type Findings, ofType, problem, type Subject } from './rule.ts';

type Container = StepOf<'retry_loop' | 'for_each' | 'parallel'>;

export function* checkBudgets(subject: Subject): Findings {
  const containers = ofType(subject, 'retry_loop', 'for_each', 'parallel');
  for (const { step, path } of containers) {
    const size = Math.max(1, allowedRounds(step)) * executionsOf(innerSteps(step));
    if (size > LIMITS.innerExecutions) {
      yield problem(path, msg('definition.tooManyExecutions', { size, limit: LIMITS.innerExecutions }));
    } else if (step.type === 'for_each' && Array.isArray(step.items) && step.items.length > mostItems(step)) {
      yield problem([...path, 'items'], tooBig(step.items, mostItems(step)));
    }
  }
  const waits = ofType(subject, 'wait').filter(({ parent }) => !parent);
  const estimates = [
    ...containers.map(({ step, path }) => ({ path, seconds: worstSeconds(step) })),
    ...waits.map(({ step, path }) => ({ path, seconds: step.duration * LIMITS.starts })),
  ];
  const seconds = estimates.reduce((sum, estimate) => sum + estimate.seconds, 0);
  const [longest] = estimates.toSorted((a, b) => b.seconds - a.seconds);
  if (longest && seconds > LIMITS.estimatedTime) {
    yield problem(longest.path, msg('definition.estimateTooLong', { seconds, limit: LIMITS.estimatedTime }));
  }
}

function allowedRounds(step: Container): number {
  if (step.type === 'parallel') return 1;
  return step.type === 'retry_loop' ? step.max_attempts : mostItems(step);
}

function worstSeconds(step: Step): number {
  const retries = automaticRetries(step);
  return attemptSeconds(step) * (1 + retries) + ('retry_delay' in step ? step.retry_delay * retries : 0);
}

function attemptSeconds(step: Step): number {
  switch (step.type) {
    case 'command':
    case 'script':
      return step.timeout;
    case 'http':
    case 'aws':
      return step.until === undefined ? step.timeout : step.max_wait;
    case 'wait':
      return step.duration;
    case 'wait_until':
      return step.max_wait;
    case 'retry_loop':
      return step.max_attempts * inSequence(step.steps) + (step.max_attempts - 1) * step.interval;
    case 'for_each': {
      const rounds = Math.min(mostItems(step), Array.isArray(step.items) ? step.items.length : LIMITS.items);
      return rounds * inSequence(innerSteps(step));
    }
    case 'parallel':
      return step.branches.reduce((longest, { steps }) => Math.max(longest, inSequence(steps)), 0);
    default:
      return 0;
  }
}

function inSequence(steps: readonly Step[]): number {
  return steps.reduce((sum, step) => sum + worstSeconds(step), 0);
}
