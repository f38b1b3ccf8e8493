import type { Change, Entry } from './changes.ts';
import { cleared, foldStep } from './fold-step.ts';
import { type ChildLink, type RunState, type StepItems, stateOf } from './run-state.ts';
import { isBlemish, type StepState } from './step-state.ts';

export function fold(run: RunState, entries: readonly Entry[]): RunState {
  if (entries.length === 0) return run;
  const draft = draftOf(run);
  for (const { seq, at, changes } of entries) {
    for (const change of changes) apply(draft, change, at);
    draft.seq = seq;
  }
  return draft;
}

/** A copy for `apply` to write to, which replaces every other member rather than changing it. */
export function draftOf(run: RunState): RunState {
  return { ...run, steps: new Map(run.steps) };
}

export function apply(run: RunState, change: Change, at: number): void {
  run.updatedAt = at;
  switch (change.type) {
    case 'run_began':
      run.beganAt = at;
      run.limitAt = change.limitAt;
      break;
    case 'limit_lifted':
      run.limitAt = undefined;
      break;
    case 'yield_changed':
      run.yielded = change.yielded;
      break;
    case 'status_changed':
      run.status = change.status;
      run.wait = change.wait;
      break;
    case 'reminded':
      run.wait = run.wait && { ...run.wait, remindAt: undefined };
      break;
    case 'ending_decided':
      run.ending = change.ending;
      break;
    case 'loosely_approved':
      run.looselyApproved = true;
      break;
    case 'doubts_left':
      run.doubts = change.doubts.reduce(merged, run.doubts);
      break;
    case 'notified':
    case 'page_failed':
      break;
    case 'acted':
      if (change.step && change.action !== 'cancel') {
        update(run, change.step, {
          lastAct: { action: change.action, by: change.by, comment: change.comment },
        });
      }
      break;

    case 'variables_set':
      run.ctx = { ...run.ctx, ...change.vars };
      break;
    case 'variables_restored': {
      const kept = Object.entries(run.ctx).filter(([name]) => change.keep.includes(name));
      run.ctx = { ...stateOf(run, change.step).loop?.outerCtx, ...Object.fromEntries(kept) };
      break;
    }

    case 'steps_passed_over':
      for (const name of change.steps) update(run, name, { status: 'skipped', skipReason: change.reason });
      break;
    case 'steps_reset':
      for (const name of change.steps) {
        run.steps.set(name, {
          ...cleared(stateOf(run, name)),
          ...(change.anew && { starts: 0, manualRetries: 0 }),
        });
      }
      if (run.blemished) recountBlemishes(run);
      break;
    case 'outputs_dropped':
      for (const name of change.steps) update(run, name, { output: undefined });
      break;
    case 'steps_adopted':
      for (const [name, state] of change.steps) run.steps.set(name, state);
      recountBlemishes(run);
      break;
    case 'failure_passed':
      update(run, change.step, { passed: true, previousOutput: undefined });
      run.blemished = true;
      if (change.isCleanup)
        noteFailedCleanup(run, { step: change.step, items: change.item === undefined ? [] : [change.item] });
      break;

    case 'request_claimed': {
      const { step, sender, rehearsal, preview, isPoll } = change;
      const ticket = ++run.tickets;
      run.request = { step, sender, rehearsal, ticket, firstTicket: ticket, sentAt: at };
      const polls = isPoll ? (stateOf(run, step).polls ?? 0) + 1 : undefined;
      update(run, step, { preview, polls, wakeAt: undefined });
      break;
    }
    case 'request_taken_over':
      run.request = run.request && { ...run.request, sender: change.sender, ticket: ++run.tickets };
      break;
    case 'receipt_kept':
      run.request = run.request && { ...run.request, receipt: change.receipt };
      break;
    case 'request_stopping':
      run.request = run.request && { ...run.request, stop: change.when };
      break;
    case 'poll_missed':
      run.request = undefined;
      update(run, change.step, { wakeAt: change.nextAt, error: change.error });
      break;

    case 'child_requested':
      run.children = [...run.children, change.child];
      if (change.child.step) update(run, change.child.step, { status: 'waiting_child' });
      break;
    case 'child_cancelled':
      updateChild(run, change.id, { cancel: change.abandon ? 'abandon' : 'cancel' });
      break;
    case 'child_ended':
      updateChild(run, change.id, { ended: change.end, inputs: undefined });
      for (const failed of change.failedCleanup ?? []) noteFailedCleanup(run, failed);
      break;

    default: {
      const state = foldStep(stateOf(run, change.step), change, at, run.ctx);
      run.steps.set(change.step, state);
      run.blemished ||= isBlemish(state);
      if (run.request?.step === change.step) run.request = undefined;
    }
  }
}

function noteFailedCleanup(run: RunState, failed: StepItems): void {
  run.failedCleanup = merged(run.failedCleanup, failed);
  run.blemished = true;
}

function merged(noted: StepItems[], { step, items }: StepItems): StepItems[] {
  const byStep = new Map(noted.map((one) => [one.step, one]));
  const earlier = byStep.get(step)?.items ?? [];
  byStep.set(step, { step, items: [...new Set([...earlier, ...items])] });
  return [...byStep.values()];
}

/** A failure no longer counts once its step has been run again. */
function recountBlemishes(run: RunState): void {
  run.blemished = run.failedCleanup.length > 0 || [...run.steps.values()].some(isBlemish);
}

function update(run: RunState, name: string, members: Partial<StepState>): void {
  run.steps.set(name, { ...stateOf(run, name), ...members });
}

function updateChild(run: RunState, id: string, members: Partial<ChildLink>): void {
  run.children = run.children.map((child) => (child.id === id ? { ...child, ...members } : child));
}
