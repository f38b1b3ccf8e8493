import { own } from '../../core/json.ts';
import { readInputValue } from '../../definition/input-value.ts';
import type { Input, Inputs } from '../../definition/schema/input.ts';
import type { Message } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { Field, Option } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { oneLine, say } from '../../views/run/words.ts';
import type { Given } from '../inputs.ts';

/** A runbook's inputs or an `ask` step's questions, with what was typed and what is wrong with it. */
export function fieldsOf(
  view: ViewContext,
  inputs: Inputs,
  given: Given,
  faults: ReadonlyMap<string, Message>,
): Field[] {
  return Object.entries(inputs).map(([name, input]) => {
    const fault = faults.get(name);
    return {
      name,
      label: name,
      hint: hintsOf(view, input).join(' · ') || undefined,
      required: input.default === undefined,
      error: fault && translate(fault, view.locale),
      ...controlOf(view, input, own(given, name)),
    };
  });
}

/** What a person needs to know to fill an input in, beside its choices. */
export function hintsOf(view: ViewContext, input: Input): string[] {
  const { description, type, min, max, pattern, default: fallback } = input;
  // As the menu words it.
  const worded = typeof fallback === 'boolean' ? say(view, fallback ? 'chat.yes' : 'chat.no') : fallback;
  const shownDefault = oneLine(worded ?? '', 100);
  return [
    description,
    type === 'list' && say(view, 'chat.hintList'),
    type === 'list' && input.choices && oneLine(input.choices.map(String), 300),
    min !== undefined && say(view, 'chat.hintMin', { min }),
    max !== undefined && say(view, 'chat.hintMax', { max }),
    pattern !== undefined && say(view, 'chat.hintPattern', { pattern: oneLine(pattern, 200) }),
    shownDefault !== '—' && say(view, 'chat.hintDefault', { value: shownDefault }),
  ].filter((hint): hint is string => typeof hint === 'string' && hint !== '');
}

type Control = { value?: string } & (
  | { type: 'text' | 'long_text' | 'number' }
  | { type: 'choice'; options: Option[] }
);

function controlOf(view: ViewContext, input: Input, text: string | undefined): Control {
  const read = text === undefined ? undefined : readInputValue(input, text);
  const understood = read && 'value' in read ? String(read.value) : undefined;
  const options = optionsOf(view, input);
  if (options) return { type: 'choice', options, value: understood };
  // A field for numbers would drop what was mistyped.
  if (input.type === 'number' && (!text || understood)) return { type: 'number', value: understood };
  return { type: input.type === 'list' || text?.includes('\n') ? 'long_text' : 'text', value: text };
}

function optionsOf(view: ViewContext, { type, choices }: Input): Option[] | undefined {
  if (type === 'list') return undefined;
  if (choices) return choices.map((choice) => ({ label: oneLine(choice, 200), value: String(choice) }));
  if (type !== 'boolean') return undefined;
  return [
    { label: say(view, 'chat.yes'), value: 'true' },
    { label: say(view, 'chat.no'), value: 'false' },
  ];
}
