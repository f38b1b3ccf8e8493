import { applyAct } from './acts.ts';
import type { Change, Entry } from './changes.ts';
import { applyDeadlines, begin, remindIfDue, startWait } from './deadlines.ts';
import { windDown } from './ending.ts';
import type { Act, ChildReport, RunEvent } from './events.ts';
import { runSteps } from './flow.ts';
import { draftOf } from './fold.ts';
import { mainSteps, placeOf } from './plan.ts';
import { isFinal, type RunState, type RunStatus, stateOf } from './run-state.ts';
import { inCallersTerms, receiveCallReport } from './steps/call.ts';
import { receiveOutcome, recoverRequest } from './steps/outcome.ts';
import { adoptBranch } from './steps/parallel.ts';
import { firstFailure } from './steps/rounds.ts';
import { emit, type Situation, type Turn } from './turn.ts';

export interface Decision {
  run: RunState;
  /** Absent if the event changes nothing. */
  entry?: Entry;
}

/**
 * The whole engine: what follows from one event. It does no I/O. What the runner must then do
 * is in the state: `request`, `children` and `nextDeadline`. Only an `act` can be refused.
 */
export function decide(run: RunState, event: RunEvent, situation: Situation): Decision {
  if (isFinal(run.status) && event.type !== 'act') return { run };
  const changes: Change[] = [];
  // Spelt out, because spreading the situation costs a tenth of a step.
  const { now, definitions, pauseExpirySeconds, sender, urlOf } = situation;
  const turn: Turn = {
    now,
    definitions,
    pauseExpirySeconds,
    sender,
    urlOf,
    run: draftOf(run),
    changes,
    bytes: 0,
    yielded: false,
  };

  const holdsLock = run.status !== 'queued' || event.type === 'lock_acquired';
  if (run.beganAt === undefined && !run.ending && holdsLock) begin(turn);
  const recorded = changes.length;
  applyDeadlines(turn);
  const isLate = event.type === 'act' && changes.length > recorded;
  handle(turn, isLate ? catchUpWith(turn, event) : event);
  const finished = advance(turn);
  if (turn.yielded !== run.yielded) emit(turn, { type: 'yield_changed', yielded: turn.yielded });
  recordStatus(turn, finished);
  remindIfDue(turn);

  if (changes.length === 0) return { run };
  turn.run.seq += 1;
  return { run: turn.run, entry: { seq: turn.run.seq, at: turn.now, changes } };
}

/**
 * An act has overtaken the timer of a deadline. The run first goes where the timer would have taken it,
 * short of any request, and the act stays aimed at the wait that the person saw.
 */
function catchUpWith(turn: Turn, act: Act): Act {
  const { wait } = turn.run;
  const timer: Turn = { ...turn, sender: undefined };
  recordStatus(timer, advance(timer));
  turn.bytes = timer.bytes;
  return act.step === undefined ? { ...act, step: wait?.step, attempt: act.attempt ?? wait?.attempt } : act;
}

function handle(turn: Turn, event: RunEvent): void {
  const { request, ending } = turn.run;
  if (event.type === 'act') applyAct(turn, event);
  else if (event.type === 'child_reported') receiveReport(turn, event.id, event.report);
  else if (event.type === 'parent_cancelled') {
    if (ending?.status === 'cancelled' && (ending.abandoned || !event.abandon)) return;
    emit(turn, {
      type: 'ending_decided',
      ending: { ...ending, status: 'cancelled', abandoned: event.abandon },
    });
  } else if ('ticket' in event && event.ticket === request?.ticket) {
    if (event.type === 'outcome') receiveOutcome(turn, request, event.outcome);
    else if (event.type === 'sender_lost') recoverRequest(turn, request);
    else emit(turn, { type: 'receipt_kept', receipt: event.receipt });
  }
}

function receiveReport(turn: Turn, id: string, report: ChildReport): void {
  const child = turn.run.children.find((link) => link.id === id && !link.ended);
  if (!child) return;
  const { status, number, error, cause, abandoned, calls, branches } = report;
  const end = { status, number, error, cause, abandoned, calls, branches };
  emit(turn, {
    type: 'child_ended',
    id,
    end: child.kind === 'branch' ? adoptBranch(turn, report, end) : end,
    failedCleanup: inCallersTerms(turn, child, report.failedCleanup),
  });
  const doubts = inCallersTerms(turn, child, report.doubts);
  if (doubts) emit(turn, { type: 'doubts_left', doubts });
  if (report.looselyApproved && !turn.run.looselyApproved) emit(turn, { type: 'loosely_approved' });

  const step = child.step === undefined ? undefined : placeOf(turn, child.step).step;
  if (step?.type === 'call') receiveCallReport(turn, step, child, report);
  else if (!step && error) emit(turn, { type: 'page_failed', error });
}

/** True when the run has nothing left to do. */
function advance(turn: Turn): boolean {
  if (!turn.run.ending && turn.run.beganAt !== undefined) {
    const steps = mainSteps(turn);
    const progress = runSteps(turn, steps, turn.run.header.parent?.neverPauses ? 'abort' : 'pause');
    if (progress !== 'waiting') {
      const status = progress === 'done' ? 'completed' : 'failed';
      emit(turn, { type: 'ending_decided', ending: { status, ...firstFailure(turn, steps) } });
    }
  }
  // Clean-up can itself change how the run ends, and then goes on under the new ending.
  for (let { ending } = turn.run; ending; ending = turn.run.ending) {
    if (windDown(turn, ending)) return true;
    if (turn.run.ending === ending) break;
  }
  return false;
}

function recordStatus(turn: Turn, finished: boolean): void {
  const { run } = turn;
  const blockedAt = run.ending ? undefined : turn.blockedAt;
  const status = statusOf(run, blockedAt, finished);
  const attempt = blockedAt === undefined ? undefined : stateOf(run, blockedAt).attempt;
  if (status === run.status && blockedAt === run.wait?.step && attempt === run.wait?.attempt) return;
  emit(turn, {
    type: 'status_changed',
    status,
    wait: blockedAt === undefined ? undefined : startWait(turn, blockedAt),
  });
}

function statusOf(run: RunState, blockedAt: string | undefined, finished: boolean): RunStatus {
  if (run.ending)
    return finished ? run.ending.status : run.ending.status === 'cancelled' ? 'cancelling' : 'running';
  if (blockedAt === undefined) return run.beganAt === undefined ? 'queued' : 'running';
  const { status } = stateOf(run, blockedAt);
  return status === 'awaiting_approval' || status === 'awaiting_input' ? status : 'paused';
}
