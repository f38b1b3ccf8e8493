import type { JsonObject } from '../../core/json.ts';
import { isSafeToRepeat } from '../../definition/effects.ts';
import { msg } from '../../text/message.ts';
import { placeOf } from '../plan.ts';
import { complete, end, fail } from '../results.ts';
import { type Request, stateOf } from '../run-state.ts';
import { admit } from '../size.ts';
import type { Outcome } from '../task.ts';
import { toleratedBy } from '../tolerated.ts';
import { emit, type Turn } from '../turn.ts';
import { judgePoll } from './poll.ts';
import { actionOf, polls } from './request.ts';

// A request that keeps killing its sender must not go round all the processes for ever.
const MOST_TAKEOVERS = 5;

export function receiveOutcome(turn: Turn, request: Request, outcome: Outcome): void {
  const { step } = placeOf(turn, request.step);
  const unrepeatable = hasEffect(turn, request);
  if (request.stop) {
    const mayBeRunning = outcome.kind === 'unknown' || (outcome.kind === 'stopped' && outcome.mayBeRunning);
    endStopped(turn, request, mayBeRunning, 'output' in outcome ? outcome.output : undefined);
  } else if (outcome.kind === 'rehearsed') {
    const count = stateOf(turn.run, step).polls;
    const output = {
      ...actionOf(turn, step.name).mock,
      ...step.mock,
      ...(count !== undefined && { polls: count }),
    };
    complete(turn, step, { rehearsed: true, output });
  } else if (outcome.kind === 'stopped') {
    fail(turn, step, { error: msg('engine.outcomeUnknown'), cause: 'unknown', unrepeatable });
  } else if (outcome.kind === 'unknown' || outcome.kind === 'unreachable') {
    fail(turn, step, { ...outcome, cause: outcome.kind, unrepeatable });
  } else if (polls(step)) {
    judgePoll(turn, step, outcome);
  } else if (outcome.kind === 'completed') {
    complete(turn, step, { output: outcome.output, tolerated: toleratedBy(turn, step, outcome.output) });
  } else {
    // Such as a reply that was too large, or lacked an extract: the request itself has worked.
    const hasWorked = outcome.permanent === true && outcome.output !== undefined;
    fail(turn, step, { ...outcome, unrepeatable: unrepeatable && hasWorked });
  }
}

/** The sender died. A command is found again and a safe request is sent again; nothing else ever is. */
export function recoverRequest(turn: Turn, request: Request): void {
  const action = actionOf(turn, request.step);
  const reattaches = action.type === 'command' || action.type === 'script';
  const repeats = !hasEffect(turn, request);
  const resumes =
    (reattaches || (repeats && !request.stop)) && request.ticket - request.firstTicket < MOST_TAKEOVERS;
  if (!resumes) receiveOutcome(turn, request, { kind: 'stopped', mayBeRunning: true });
  else if (turn.sender !== undefined) emit(turn, { type: 'request_taken_over', sender: turn.sender });
}

/**
 * Ends the step of a request that the run no longer wants. Of its answer only a fleet's results are recorded:
 * without them, the retry of a parallel step would run the command again where it has worked.
 */
export function endStopped(turn: Turn, request: Request, mayBeRunning: boolean, answer?: JsonObject): void {
  const { step } = placeOf(turn, request.step);
  const isCommand = step.type === 'command' || step.type === 'script';
  const sent = isCommand && mayBeRunning ? 'may_be_running' : 'may_have_taken_effect';
  const aftermath = request.rehearsal || step.type === 'wait_until' ? undefined : sent;
  const output = isCommand && step.targets && !admit(turn, answer) ? answer : undefined;
  const left = { output, aftermath, unrepeatable: hasEffect(turn, request) } as const;
  if (isCommand || step.type === 'http') end(turn, step, { status: 'cancelled', ...left });
  else end(turn, step, { status: 'skipped', skipReason: 'ended', ...left });
}

/** Whether sending this request twice could differ from sending it once. */
function hasEffect(turn: Turn, { step, rehearsal }: Request): boolean {
  return !rehearsal && !isSafeToRepeat(placeOf(turn, step).step);
}
