import { LIMITS } from './limits.ts';
import type { Definition } from './schema/definition.ts';
import type { Step, StepOf } from './schema/steps.ts';
import { automaticRetries, executionsOf, innerSteps } from './tree.ts';

type ForEach = StepOf<'for_each'>;

/** What a step outside any loop or branch adds to its runbook's worst case. */
export function estimatedSeconds(step: Step, definition: Definition): number {
  return isOpenEnded(step) ? mostItems(step, definition) * roundSeconds(step) : boundedSeconds(step);
}

/** Loops that set no bound of their own shrink alike, until the runbook's worst case fits its limit. */
export function mostItems(loop: ForEach, definition: Definition): number {
  if (!isOpenEnded(loop) || roundSeconds(loop) === 0) return itemsByCount(loop);
  let spare: number = LIMITS.estimatedTime;
  let wanted = 0;
  for (const step of [...definition.steps, ...definition.finally]) {
    if (isOpenEnded(step)) wanted += boundedSeconds(step);
    else spare -= boundedSeconds(step);
  }
  if (wanted <= spare) return itemsByCount(loop);
  return Math.max(1, Math.floor((itemsByCount(loop) * spare) / wanted));
}

/** The bound that `max_items` and the limit on inner executions give, whatever the time. */
export function itemsByCount(loop: ForEach): number {
  const perRound = executionsOf([...loop.steps, ...loop.finally]);
  return loop.max_items ?? Math.min(LIMITS.items, Math.floor(LIMITS.innerExecutions / perRound));
}

function isOpenEnded(step: Step): step is ForEach & { max_items: undefined } {
  return step.type === 'for_each' && step.max_items === undefined && !Array.isArray(step.items);
}

function boundedSeconds(step: Step): number {
  switch (step.type) {
    case 'for_each':
      return (
        Math.min(itemsByCount(step), Array.isArray(step.items) ? step.items.length : LIMITS.items) *
        roundSeconds(step)
      );
    case 'retry_loop':
    case 'parallel':
      return worstSeconds(step);
    case 'wait':
      return step.duration * LIMITS.starts;
    default:
      return 0;
  }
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
