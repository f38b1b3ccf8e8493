import { LIMITS } from './limits.ts';
import type { Definition } from './schema/definition.ts';
import type { Step, StepOf } from './schema/steps.ts';
import { automaticRetries, executionsOf, innerSteps } from './tree.ts';

type ForEach = StepOf<'for_each'>;

/** How many items there is time for in loops that set no bound. It is one number, as they often share a list. */
export function openEndedItems({ steps, finally: cleanUp }: Definition): number {
  const secondsWith = (items: number): number =>
    [...steps, ...cleanUp].reduce((sum, step) => sum + estimatedSeconds(step, items), 0);
  let items: number = LIMITS.items;
  while (items > 1 && secondsWith(items) > LIMITS.estimatedTime) items--;
  return items;
}

export function mostItems(loop: ForEach, definition: Definition): number {
  const takesTime = isOpenEnded(loop) && roundSeconds(loop) > 0;
  return Math.min(itemsByCount(loop), takesTime ? openEndedItems(definition) : LIMITS.items);
}

/** The bound that `max_items` and the limit on inner executions give, whatever the time. */
export function itemsByCount(loop: ForEach): number {
  const perRound = executionsOf([...loop.steps, ...loop.finally]);
  return loop.max_items ?? Math.min(LIMITS.items, Math.floor(LIMITS.innerExecutions / perRound));
}

/** What a step outside any loop or branch adds to its runbook's worst case. */
export function estimatedSeconds(step: Step, openItems: number): number {
  switch (step.type) {
    case 'for_each': {
      const items = Array.isArray(step.items) ? step.items.length : (step.max_items ?? openItems);
      return Math.min(itemsByCount(step), items) * roundSeconds(step);
    }
    case 'retry_loop':
    case 'parallel':
      return worstSeconds(step);
    case 'wait':
      return step.duration * LIMITS.starts;
    default:
      return 0;
  }
}

function isOpenEnded({ max_items, items }: ForEach): boolean {
  return max_items === undefined && !Array.isArray(items);
}

function roundSeconds(loop: ForEach): number {
  return inSequence(innerSteps(loop));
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
    case 'parallel':
      return step.branches.reduce((longest, { steps }) => Math.max(longest, inSequence(steps)), 0);
    default:
      return 0;
  }
}

function inSequence(steps: readonly Step[]): number {
  return steps.reduce((sum, step) => sum + worstSeconds(step), 0);
}
