import { LIMITS } from '../../definition/limits.ts';
import type { Step } from '../../definition/schema/steps.ts';
import { placesByName } from '../../definition/tree.ts';
import { unpassedGates, unskippableIn } from '../../engine/gates.ts';
import { definitionOf, type PinnedRun, placeOf } from '../../engine/plan.ts';
import { stateOf, type Wait } from '../../engine/run-state.ts';
import type { Button } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { encodePress, type Press } from '../press.ts';
import { say } from './words.ts';

export type Remedy = 'retry' | 'ask_again' | 'request_again' | 'skip' | 'skip_item';
type Choice = Remedy | 'approve' | 'reject' | 'explain' | 'answer' | 'done';

const STYLES: Partial<Record<Choice, Button['style']>> = {
  approve: 'primary',
  answer: 'primary',
  done: 'primary',
  reject: 'danger',
};

/** What somebody can do about the step at which a run waits. */
export function waitButtons(pinned: PinnedRun, wait: Wait, context: ViewContext): Button[] {
  const isApproval = placeOf(pinned, wait.step).step.type === 'approval';
  return [...decisionsOf(pinned, wait), ...remediesOf(pinned, wait)].map((choice) => ({
    label: say(context, `views.button_${choice}`),
    style: STYLES[choice],
    press: encodePress(
      pressOf(choice, { run: pinned.run.header.id, step: wait.step, attempt: wait.attempt }),
    ),
    ...(isApproval && choice === 'skip' && { confirm: skipWarning(context) }),
  }));
}

/** Beside Approve and Reject, Skip reads as "leave it to someone else", but it lets the run through. */
function skipWarning(context: ViewContext): Extract<Button, { press: string }>['confirm'] {
  return {
    title: say(context, 'views.confirmTitle_skip'),
    text: say(context, 'views.confirmText_skip'),
    yes: say(context, 'views.button_skip'),
    no: say(context, 'views.confirmNo'),
  };
}

export function remediesOf(pinned: PinnedRun, wait: Wait): Remedy[] {
  const { step, parent, siblings } = placeOf(pinned, wait.step);
  const { status, starts } = stateOf(pinned.run, step);
  const remedies: Remedy[] = [];
  if (status === 'failed' && starts < LIMITS.starts)
    remedies.push(step.type === 'approval' ? 'request_again' : step.type === 'ask' ? 'ask_again' : 'retry');
  if (!maySkip(pinned, [step])) return remedies;
  const isItem = parent?.type === 'for_each' && parent.skippable !== false;
  const maySkipItem = isItem && maySkip(pinned, siblings.slice(siblings.indexOf(step)));
  return maySkipItem ? [...remedies, 'skip', 'skip_item'] : [...remedies, 'skip'];
}

/** It stops the run whose card this is, and with it the children that it waits for. */
export function cancelButton({ run }: PinnedRun, context: ViewContext, abandon = false): Button {
  const { id, number } = run.header.thread;
  const kind = abandon ? 'abandon' : 'cancel';
  const label = say(context, `views.button_${kind}`);
  return {
    label,
    press: encodePress({ do: 'act', action: 'cancel', run: id, abandon }),
    confirm: {
      title: say(context, `views.confirmTitle_${kind}`, { number }),
      text: say(context, `views.confirmText_${kind}`),
      yes: label,
      no: say(context, 'views.confirmNo'),
    },
  };
}

export function logsButton({ run }: PinnedRun, context: ViewContext, step?: string): Button {
  return {
    label: say(context, 'views.button_logs'),
    press: encodePress({ do: 'logs', run: run.header.id, step }),
  };
}

function decisionsOf({ run }: PinnedRun, wait: Wait): Choice[] {
  const { status, question } = stateOf(run, wait.step);
  if (status === 'awaiting_approval') return ['approve', 'reject', 'explain'];
  if (status !== 'awaiting_input') return [];
  return [Object.keys(question?.fields ?? {}).length > 0 ? 'answer' : 'done'];
}

function pressOf(choice: Choice, target: { run: string; step: string; attempt: number }): Press {
  switch (choice) {
    case 'explain':
      return { do: 'explain', ...target };
    case 'answer':
      return { do: 'fill_in', ...target };
    case 'done':
      return { do: 'act', action: 'answer', ...target };
    case 'ask_again':
    case 'request_again':
      return { do: 'act', action: 'retry', ...target };
    default:
      return { do: 'act', action: choice, ...target };
  }
}

/** Whether there is anyone at all whom the engine would let skip this. */
function maySkip(pinned: PinnedRun, skipped: readonly Step[]): boolean {
  const gates = unpassedGates(pinned, skipped).flatMap(
    (gate) => placesByName(definitionOf(pinned, gate.runbook)).get(gate.step)?.step ?? [],
  );
  return (
    unskippableIn(pinned, skipped).length === 0 &&
    gates.every((gate) => gate.type === 'approval' && gate.skippable !== false && gate.quorum === 1)
  );
}
