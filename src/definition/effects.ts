import { isReadOnlyAction } from './aws/read-only.ts';
import type { Step } from './schema/steps.ts';

export function onlyReads(step: Step): boolean {
  if (step.type === 'aws') return isReadOnlyAction(step.action);
  return step.type === 'wait_until' || (step.type === 'http' && step.method === 'GET');
}

export function isSafeToRepeat(step: Step): boolean {
  return onlyReads(step) || ('idempotent' in step && step.idempotent);
}
