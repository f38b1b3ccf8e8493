import { onlyReads } from '../../definition/effects.ts';
import type { ActionStep, Step, StepOf } from '../../definition/schema/steps.ts';
import { type PinnedRun, placeOf } from '../plan.ts';
import { previewOf } from '../preview.ts';
import { type Request, stateOf } from '../run-state.ts';
import { ownScope, type Viewpoint } from '../scope.ts';
import type { Task } from '../task.ts';
import { emit, isDue, type Turn } from '../turn.ts';

type RequestStep = ActionStep | StepOf<'wait_until'>;
export type PollingStep = StepOf<'http' | 'aws' | 'wait_until'> & { until: string };

export function sendsRequests(step: Step): step is RequestStep {
  return ['command', 'script', 'http', 'aws', 'wait_until'].includes(step.type);
}

export function polls(step: Step): step is PollingStep {
  return sendsRequests(step) && 'until' in step && step.until !== undefined;
}

/** The step that says what to send: this one, or the one that it polls. */
export function actionOf(pinned: PinnedRun, name: string): ActionStep {
  const { step } = placeOf(pinned, name);
  if (!sendsRequests(step)) throw new Error(`Step ${name} sends nothing.`);
  return step.type === 'wait_until' ? actionOf(pinned, step.poll) : step;
}

/** Records the intent. The runner sends only once that is durable. */
export function sendRequest(turn: Turn, step: RequestStep): void {
  const { wakeAt } = stateOf(turn.run, step);
  if (turn.run.request || (wakeAt !== undefined && !isDue(turn, wakeAt))) return;
  if (turn.sender === undefined) {
    turn.yielded = true;
    return;
  }
  const action = actionOf(turn, step.name);
  emit(turn, {
    type: 'request_claimed',
    step: step.name,
    sender: turn.sender,
    rehearsal: turn.run.header.mode === 'test' && !isSentInTest(turn, action),
    isPoll: polls(step),
    preview: previewOf(action, ownScope(turn, step.name)),
  });
}

export function taskOf(view: Viewpoint, request: Request): Task {
  return {
    step: actionOf(view, request.step),
    scope: { ...ownScope(view, request.step), now: request.sentAt },
    key: `${view.run.header.id}.${request.firstTicket}`,
    sentAt: request.sentAt,
    rehearsal: request.rehearsal,
    isPoll: polls(placeOf(view, request.step).step),
    resumed: request.ticket !== request.firstTicket,
    receipt: request.receipt,
    previousOutput: stateOf(view.run, request.step).previousOutput,
  };
}

function isSentInTest({ run }: PinnedRun, step: ActionStep): boolean {
  if (!('send_in_test' in step) || !step.send_in_test) return false;
  return onlyReads(step) || (step.type === 'http' && !run.looselyApproved);
}
