import { controlsOf } from './reading.ts';
import { byLabel, type Label } from './service.ts';

/** Text, a number, a date or an id; an option's text, or several; `true` ticks a lone checkbox; `null` clears. */
export type Entry = string | number | boolean | string[] | null;
export type Field = { block: any; control: any };

export const fieldsOf = (blocks: any[]): Field[] =>
  blocks.flatMap((block) => controlsOf(block).map((control) => ({ block, control })));

export const labelOf = ({ block, control }: Field): string =>
  (block.label ?? control.text ?? control.placeholder ?? block.text)?.text ?? control.action_id;

export const findField = (blocks: any[], label: Label, { button = false } = {}): Field =>
  byLabel(
    fieldsOf(blocks).filter(({ control }) => (control.type === 'button') === button),
    labelOf,
    label,
  );

/** What a control's state is called after `selected_` and `initial_`. */
function stateName({ type }: any): string {
  if (type.endsWith('_input')) return 'value';
  if (type.startsWith('multi_') || type === 'checkboxes') return 'options';
  if (type === 'datetimepicker') return 'date_time';
  return /^(user|channel|conversation|date|time)/.exec(type)?.[1] ?? 'option';
}

export function stateOf(control: any, entered: unknown) {
  const name = stateName(control);
  const value = entered === undefined ? control[`initial_${name}`] : entered;
  return {
    type: control.type,
    [name === 'value' ? name : `selected_${name}`]: value ?? (name === 'options' ? [] : null),
  };
}

export const isBlank = (state: object): boolean => [Object.values(state)[1] ?? []].flat().length === 0;

/** What the control holds after a person enters this. Throws where Slack's client would not let them. */
export async function enter(control: any, entry: Entry, offer: (typed: string) => Promise<any[]>) {
  if (entry === null || entry === '' || entry === false) return null;
  const name = stateName(control);
  // People type the start of what they look for.
  const pick = async (text: string) =>
    byLabel(await offer(text.slice(0, 7)), (option) => option.text.text, text);
  if (name === 'option') return pick(String(entry));
  if (name === 'options')
    return entry === true ? offer('') : Promise.all([entry].flat().map(String).map(pick));
  if (name !== 'value') return entry;
  const text = String(entry);
  const fitsNumber =
    (control.is_decimal_allowed ? /^-?\d*\.?\d+$/ : /^-?\d+$/).test(text) &&
    +text >= +(control.min_value ?? -Infinity) &&
    +text <= +(control.max_value ?? Infinity);
  const fitsText = text.length >= (control.min_length ?? 0) && text.length <= (control.max_length ?? 3000);
  if (!(control.type === 'number_input' ? fitsNumber : fitsText)) {
    throw new Error(`Slack would not let anyone enter "${text}" in ${control.action_id}.`);
  }
  return text;
}
