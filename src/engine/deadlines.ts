import { Refusal } from '../core/refusal.ts';
import type { Definition } from '../definition/schema/definition.ts';
import { type Message, msg } from '../text/message.ts';
import { watcherOf } from './lineage.ts';
import { definitionOf, placeOf } from './plan.ts';
import { stateOf, type Wait } from './run-state.ts';
import { awaitsPerson } from './step-state.ts';
import { expireApproval } from './steps/approval.ts';
import { expireQuestion } from './steps/ask.ts';
import { requestCall } from './steps/call.ts';
import { after, emit, isDue, type Turn } from './turn.ts';

export function begin(turn: Turn): void {
  const minutes = turn.run.header.parent ? undefined : definitionOf(turn).max_minutes;
  emit(turn, { type: 'run_began', limitAt: minutes === undefined ? undefined : after(turn, minutes * 60) });
}

export function startWait(turn: Turn, step: string): Wait {
  const { status, cause, attempt } = stateOf(turn.run, step);
  const expires = status === 'failed' && cause !== 'rejected' && cause !== 'expired';
  const reminder = reminderOf(turn);
  return {
    step,
    attempt,
    since: turn.now,
    expiresAt: expires ? after(turn, turn.pauseExpirySeconds) : undefined,
    remindAt: reminder && after(turn, reminder.after),
  };
}

/** Applies what has fallen due, in order, so that a late timer or a late click gives the same result as a prompt one. */
export function applyDeadlines(turn: Turn): void {
  const { wait, limitAt, ending } = turn.run;
  if (ending) return;
  const waitEndsAt = wait && (wait.expiresAt ?? stateOf(turn.run, wait.step).wakeAt);
  if (wait && (waitEndsAt ?? Infinity) < (limitAt ?? Infinity)) expireWait(turn, wait);

  if (!turn.run.ending && isDue(turn, limitAt)) {
    if (wait && awaitsPerson(stateOf(turn.run, wait.step))) emit(turn, { type: 'limit_lifted' });
    else failRun(turn, msg('engine.runTimedOut', { seconds: (definitionOf(turn).max_minutes ?? 0) * 60 }));
  }
  if (wait && !turn.run.ending) expireWait(turn, wait);
}

function expireWait(turn: Turn, wait: Wait): void {
  expireAnswer(turn, wait);
  if (wait.expiresAt !== undefined && isDue(turn, wait.expiresAt)) {
    failRun(
      turn,
      msg('engine.pauseExpired', { step: wait.step, seconds: (wait.expiresAt - wait.since) / 1000 }),
    );
  }
}

/** Called last in a turn, so that nobody is paged about a wait that the same turn has ended. */
export function remindIfDue(turn: Turn): void {
  const { wait } = turn.run;
  const reminder = wait && isDue(turn, wait.remindAt) ? reminderOf(turn) : undefined;
  if (!wait || !reminder) return;
  const isLive = turn.run.header.mode === 'live';
  emit(turn, { type: 'reminded', step: wait.step, to: isLive ? reminder.to : undefined });
  try {
    if (reminder.call) requestCall(turn, { kind: 'async', runbook: reminder.call }, {});
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    emit(turn, { type: 'page_failed', error: error.reason });
  }
}

function reminderOf(turn: Turn): Definition['on_attention'] {
  const watcher = watcherOf(turn);
  return watcher === undefined ? undefined : definitionOf(turn, watcher).on_attention;
}

function expireAnswer(turn: Turn, wait: Wait): void {
  const { step } = placeOf(turn, wait.step);
  const state = stateOf(turn.run, step);
  if (!awaitsPerson(state) || !isDue(turn, state.wakeAt)) return;
  if (step.type === 'approval') expireApproval(turn, step);
  if (step.type === 'ask') expireQuestion(turn, step);
}

function failRun(turn: Turn, error: Message): void {
  emit(turn, { type: 'ending_decided', ending: { status: 'failed', error } });
}
