import { type RunFamily, waitingMember } from '../../engine/family.ts';
import type { RunHeader } from '../../engine/header.ts';
import type { ActionName } from '../../engine/step-state.ts';
import type { Block, Button } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { decodePress, encodePress, type Press } from '../../views/press.ts';
import { waitButtons } from '../../views/run/buttons.ts';
import { say } from '../../views/run/words.ts';
import type { Visit } from '../visit.ts';

/** What can be done about the step at which a run waits. */
export function choicesOf(view: ViewContext, family: RunFamily): Button[] {
  const waiting = waitingMember(family);
  const wait = waiting?.run.wait;
  return [...(wait ? waitButtons(waiting, wait, view) : []), detailsButton(view, family)];
}

/** A link is a convenience, so a reply goes without one that can't be looked up. */
export async function threadButtons(
  { delivery, view }: Pick<Visit, 'delivery' | 'view'>,
  { id }: RunHeader,
): Promise<Button[]> {
  const url = await delivery.linkToRun(id).catch(() => undefined);
  return url === undefined ? [] : [{ label: say(view, 'views.openThread'), url }];
}

export function detailsButton(view: ViewContext, { run }: RunFamily): Button {
  return { label: say(view, 'chat.details'), press: encodePress({ do: 'status', run: run.header.id }) };
}

/** Leaves only the buttons of the acts that a comment was written for. */
export function carrying(note: string | undefined, words: string[], buttons: Button[]): Button[] {
  return buttons.flatMap((button) => {
    const press = pressOf(button);
    if (press?.do === 'status') return [button];
    const isMeant = press?.do === 'act' && words.includes(press.action);
    return isMeant ? [{ ...button, press: encodePress({ ...press, note }) }] : [];
  });
}

export function offers(buttons: Button[], action: ActionName): boolean {
  return buttons.map(pressOf).some((press) => press?.do === 'act' && press.action === action);
}

export function privateButtons(buttons: Button[]): Block {
  const marked = buttons.map((button) => {
    const press = pressOf(button);
    return press?.do === 'act' ? { ...button, press: encodePress({ ...press, private: true }) } : button;
  });
  return { type: 'buttons', buttons: marked };
}

function pressOf(button: Button): Press | undefined {
  return 'press' in button ? decodePress(button.press) : undefined;
}
