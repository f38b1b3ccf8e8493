import type { ActionsBlock, Button as SlackButton } from '@slack/types';
import { type Block, type Button, CARD_LIMITS } from '../../../views/card.ts';
import type { Request } from '../request.ts';
import { plain } from './text.ts';

/** An `action_id` is one of these, then what makes it unique in its block or, for a picker, its press. */
export const ACTION = { press: 'press:', request: 'request:', pick: 'pick:', link: 'link:' };

const MAX_ID = 255;
const MAX_VALUE = 2000;

export function renderButtons(buttons: Button[]): ActionsBlock[] {
  return row(buttons.map(renderButton));
}

function renderButton(button: Button, index: number): SlackButton {
  const face = { type: 'button', text: plain(button.label, 75), style: button.style } as const;
  if ('url' in button) return { ...face, action_id: ACTION.link + index, url: button.url };
  const { confirm } = button;
  return {
    ...face,
    action_id: ACTION.press + index,
    value: button.press,
    confirm: confirm && {
      title: plain(confirm.title, 100),
      text: plain(confirm.text, 300),
      confirm: plain(confirm.yes, 30),
      deny: plain(confirm.no, 30),
      style: button.style,
    },
  };
}

export function renderPicker({ placeholder, options, press }: Block & { type: 'picker' }): ActionsBlock[] {
  const action_id = ACTION.pick + press;
  if (action_id.length <= MAX_ID) {
    // With no minimum, Slack asks for options as soon as the menu opens.
    return row([
      { type: 'external_select', action_id, placeholder: plain(placeholder, 150), min_query_length: 0 },
    ]);
  }
  // A menu has nowhere to carry so long a press, but buttons do.
  const first = options.slice(0, CARD_LIMITS.buttons);
  return requestButtons(
    first.map(({ label, value }) => ({ label, request: { press, values: { choice: value } } })),
  );
}

/** Buttons that each carry a whole request. One that is too long for a button is left out. */
export function requestButtons(
  choices: { label: string; request: Request; thread?: string }[],
): ActionsBlock[] {
  const buttons = choices.map(({ label, ...carried }, index) => ({
    type: 'button' as const,
    text: plain(label, 75),
    action_id: ACTION.request + index,
    value: JSON.stringify(carried),
  }));
  return row(buttons.filter(({ value }) => value.length <= MAX_VALUE));
}

function row(elements: ActionsBlock['elements']): ActionsBlock[] {
  return elements.length > 0 ? [{ type: 'actions', elements }] : [];
}
