import type { InputBlock, PlainTextOption, StaticSelect } from '@slack/types';
import { msg } from '../../../text/message.ts';
import { type Locale, translate } from '../../../text/translate.ts';
import type { Field, Option } from '../../../views/card.ts';
import { MAX_OPTIONS, optionId, renderOptions } from './options.ts';
import { plain } from './text.ts';

/** An input's `block_id` is its field's name, and this is its `action_id`. */
export const INPUT = 'value';

const MAX_TYPED = 3000;
const NUMERAL = /^-?\d+(\.\d+)?$/;

export function renderField(field: Field, locale: Locale): InputBlock {
  // Cutting a value would change it unseen, so the field starts empty and says why.
  const tooLong = field.type !== 'choice' && (field.value ?? '').length > MAX_TYPED;
  const notes = [
    field.error && `⚠️ ${field.error}`,
    tooLong && translate(msg('slack.valueTooLong', { limit: MAX_TYPED }), locale),
    field.hint,
  ].filter(Boolean);
  return {
    type: 'input',
    block_id: field.name,
    label: plain(field.label, 2000),
    hint: notes.length > 0 ? plain(notes.join('\n'), 2000) : undefined,
    optional: !field.required,
    element: { ...control(field, tooLong ? undefined : field.value), action_id: INPUT },
  };
}

/** A choice that no menu can hold is typed instead. */
export function asTyped(field: Field & { type: 'choice' }, locale: Locale): Field {
  const choices = field.options.slice(0, 20).map((option) => option.value);
  const examples = translate(msg('slack.typeChoice', { choices }), locale);
  return { ...field, type: 'text', hint: field.hint ? `${field.hint}\n${examples}` : examples };
}

function control(field: Field, value: string | undefined): InputBlock['element'] {
  if (field.type === 'choice' && field.options.length > 0) return menu(field.options, value);
  const initial_value = value || undefined;
  if (field.type === 'number' && (!value || NUMERAL.test(value))) {
    return { type: 'number_input', is_decimal_allowed: true, initial_value };
  }
  return {
    type: 'plain_text_input',
    multiline: field.type === 'long_text' || value?.includes('\n'),
    initial_value,
  };
}

function menu(choices: Option[], value: string | undefined): StaticSelect {
  const options = renderOptions(choices);
  const chosen = value === undefined ? undefined : optionId(value);
  return {
    type: 'static_select',
    initial_option: options.find((option) => option.value === chosen),
    ...(options.length > MAX_OPTIONS ? { option_groups: inGroups(options) } : { options }),
  };
}

function inGroups(options: PlainTextOption[]): StaticSelect['option_groups'] {
  return Array.from({ length: Math.ceil(options.length / MAX_OPTIONS) }, (_, index) => {
    const start = index * MAX_OPTIONS;
    const group = options.slice(start, start + MAX_OPTIONS);
    return { label: plain(`${start + 1}–${start + group.length}`, 75), options: group };
  });
}
