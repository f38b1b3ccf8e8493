import { Refusal } from '../../core/refusal.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { msg } from '../../text/message.ts';
import { mayWaitForPeople } from '../plan.ts';
import { after, type Turn } from '../turn.ts';

const UNATTENDED_EXPIRY = 3600;

export function secondsToAnswer(turn: Turn, step: StepOf<'approval' | 'ask'>): number | undefined {
  return step.expires_after ?? (turn.run.header.unattended ? UNATTENDED_EXPIRY : undefined);
}

/** When a question that is put now expires. */
export function openQuestion(turn: Turn, step: StepOf<'approval' | 'ask'>): { expiresAt?: number } {
  if (!mayWaitForPeople(turn, step.name)) throw new Refusal('conflict', msg('engine.cleanupCannotWait'));
  const seconds = secondsToAnswer(turn, step);
  return { expiresAt: seconds === undefined ? undefined : after(turn, seconds) };
}
