import type { JsonObject } from '../../core/json.ts';
import { LIMITS } from '../../definition/limits.ts';
import { holds } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { complete, fail, failingOnError } from '../results.ts';
import { stateOf } from '../run-state.ts';
import { scopeOf } from '../scope.ts';
import type { Outcome } from '../task.ts';
import { after, emit, isDue, type Turn } from '../turn.ts';
import { actionOf, type PollingStep } from './request.ts';

type PollOutcome = Extract<Outcome, { kind: 'completed' | 'failed' }>;

/** Only the last poll's output is stored, so that 5,000 of them stay small. */
export function judgePoll(turn: Turn, step: PollingStep, outcome: PollOutcome): void {
  const output = { ...outcome.output, polls: stateOf(turn.run, step).polls ?? 1 };
  failingOnError(turn, step, () => judge(turn, step, outcome, output), output);
}

function judge(turn: Turn, step: PollingStep, outcome: PollOutcome, output: JsonObject): void {
  const { polls = 1, startedAt = turn.now } = stateOf(turn.run, step);
  if (outcome.kind === 'failed' && outcome.permanent) {
    fail(turn, step, { ...outcome, output });
    return;
  }
  if (outcome.kind === 'completed') {
    const newest = { ...output, status: 'completed', error: null };
    const scope = scopeOf(turn, step.name, { [step.name]: newest, [actionOf(turn, step.name).name]: newest });
    if (holds(step.until, scope)) {
      complete(turn, step, { output });
      return;
    }
  }

  const lastError = outcome.kind === 'failed' ? outcome.error : undefined;
  const deadline = startedAt + step.max_wait * 1000;
  if (polls < LIMITS.polls && !isDue(turn, deadline)) {
    const nextAt = Math.min(after(turn, step.interval), deadline);
    emit(turn, { type: 'poll_missed', step: step.name, error: lastError, nextAt });
    return;
  }
  const seconds = (turn.now - startedAt) / 1000;
  const gaveUp =
    polls < LIMITS.polls
      ? msg('engine.pollTimedOut', { until: step.until, polls, seconds, limit: step.max_wait })
      : msg('engine.tooManyPolls', { until: step.until, limit: LIMITS.polls });
  const error = lastError ? msg('engine.lastPollFailed', { gaveUp, error: lastError }) : gaveUp;
  fail(turn, step, { error, output });
}
