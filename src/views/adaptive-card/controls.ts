import type { JsonObject } from '../../core/json.ts';
import { msg } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { Block, Button, Field, Option } from '../card.ts';
import { inert } from './literal.ts';
import type { AdaptiveOptions } from './options.ts';
import { paragraph } from './spans.ts';
import { execute, FIELD_PREFIX } from './submission.ts';

const COLOURS = { primary: 'positive', danger: 'destructive' };
/** A longer list is easier to search than to scroll. */
const SHORT_LIST = 10;

export function colourOf(style: Button['style'], { teams }: AdaptiveOptions): JsonObject {
  return style && !teams ? { style: COLOURS[style] } : {};
}

export function action(button: Button, options: AdaptiveOptions): JsonObject {
  const look = { title: inert(button.label), ...colourOf(button.style, options) };
  if ('url' in button) return { type: 'Action.OpenUrl', url: button.url, ...look };
  const { label, press, confirm } = button;
  // Both buttons are in sight at once, and only one of them acts.
  const yes =
    confirm?.yes === label ? translate(msg('teams.confirm', { label }), options.locale) : confirm?.yes;
  const send = {
    ...execute(yes ?? label, { press }, options),
    ...colourOf(button.style, options),
    associatedInputs: 'none',
  };
  if (!confirm) return send;
  // No action can fold a ShowCard, so there is no button for `no`: the one that opened it closes it.
  const body = [
    ...paragraph([{ text: confirm.title, style: 'bold' }], options),
    ...paragraph([confirm.text], options),
  ];
  return { type: 'Action.ShowCard', ...look, card: { type: 'AdaptiveCard', body, actions: [send] } };
}

export function picker(
  { placeholder, options: offered, press }: Extract<Block, { type: 'picker' }>,
  id: string,
  options: AdaptiveOptions,
): JsonObject[] {
  if (offered.length === 0) return [];
  const label = translate(msg('teams.choose'), options.locale);
  return [
    { ...choiceSet(offered), id, style: 'filtered', placeholder: inert(placeholder) },
    { type: 'ActionSet', actions: [execute(label, { press, picker: id }, options)] },
  ];
}

export function field(given: Field, options: AdaptiveOptions): JsonObject[] {
  const { name, label, required, hint = '', error = '' } = given;
  const errorMessage = translate(msg('teams.required'), options.locale);
  const notes = [
    ...paragraph([error], options, { color: 'Attention' }),
    ...paragraph([hint], options, { isSubtle: true, size: 'Small' }),
  ];
  return [
    {
      ...input(given),
      id: FIELD_PREFIX + name,
      label: inert(label),
      spacing: 'Medium',
      ...(required && { isRequired: true, errorMessage }),
    },
    ...notes.map((note) => ({ ...note, spacing: 'Small' })),
  ];
}

function input(given: Field): JsonObject {
  const { value = '' } = given;
  if (given.type === 'choice' && given.options.length > 0) return { ...choiceSet(given.options), value };
  if (given.type === 'number' && value === '') return { type: 'Input.Number' };
  // What a number input can't hold exactly stays text, so that the person sees what they typed.
  if (given.type === 'number' && Number.isFinite(+value) && String(+value) === value) {
    return { type: 'Input.Number', value: +value };
  }
  return { type: 'Input.Text', value, isMultiline: given.type === 'long_text' };
}

function choiceSet(offered: Option[]): JsonObject {
  return {
    type: 'Input.ChoiceSet',
    style: offered.length > SHORT_LIST ? 'filtered' : 'compact',
    choices: offered.map(({ label, value }) => ({ title: inert(label), value })),
  };
}
