// An Adaptive Card as a person sees it: hidden elements and closed sub-cards are left out until `reveal`ed.
import { byLabel, type Label, objectsIn } from '../slack/service.ts';

/** Text, a number or a date; a choice's title, or several; a boolean for a toggle. */
export type Entry = string | number | boolean | string[];

const PARTS = ['body', 'items', 'columns', 'rows', 'cells', 'actions', 'inlineAction', 'selectAction'];
const partsOf = (node: any): any[] => [
  ...PARTS.flatMap((name) => node[name] ?? []),
  ...(node.inlines ?? []).flatMap((run: any) => run.selectAction ?? []),
];
const shown = (node: any): any[] =>
  node.isVisible === false
    ? []
    : [node, ...[...partsOf(node), ...(node.isOpen ? [node.card] : [])].flatMap(shown)];
const isInput = (node: any) => node.type?.startsWith('Input.');
const labelOf = (input: any): string => input.label ?? input.title ?? input.placeholder ?? input.id;

const LINK = /(?<!\\)\[([^\]]*)\]\(([^)]*)\)/g;
const markdownOf = (node: any): string[] =>
  node.type === 'TextBlock'
    ? [node.text]
    : (node.facts?.map((fact: any) => `${fact.title} ${fact.value}`) ?? []);
export const readMarkdown = (text: string) =>
  text
    .replace(LINK, '$1')
    .replace(/<at>(.*?)<\/at>/g, '@$1')
    .replace(/\\([^\w\s]|_)/g, '$1');

/** A line for each element. Mentions appear as `@name`; `*` and `_` stay; invisible breaks don't show. */
export const cardText = (card: any): string =>
  shown(card)
    .flatMap((node) => [
      ...markdownOf(node).map(readMarkdown),
      node.inlines?.map((run: any) => run.text ?? run).join(''),
      node.codeSnippet ?? node.label,
      node.title,
    ])
    .filter(Boolean)
    .join('\n')
    .replaceAll('\u200B', '')
    .replaceAll('\u00A0', ' ');

/** Where the Markdown links in its text lead. */
export const cardLinks = (card: any): string[] =>
  shown(card)
    .flatMap(markdownOf)
    .flatMap((text) => [...text.matchAll(LINK)].map((link) => link[2]!));

/** The actions in sight, each with its `title`. */
export const cardButtons = (card: any): any[] =>
  shown(card).filter((node) => node.type?.startsWith('Action.'));

/** The inputs in sight, each with a `label`. */
export const cardInputs = (card: any): any[] =>
  shown(card)
    .filter(isInput)
    .map((input) => ({ ...input, label: labelOf(input) }));

export function findButton(card: any, label: Label): any {
  const button = byLabel(cardButtons(card), (each) => each.title ?? '', label);
  if (button.isEnabled === false) throw new Error(`"${label}" is disabled.`);
  return button;
}

/** A copy of the card after a press on a ShowCard or ToggleVisibility button. */
export function reveal(card: any, label: Label): any {
  const copy = structuredClone(card);
  const button = findButton(copy, label);
  if (button.card) button.isOpen = !button.isOpen;
  for (const target of button.targetElements ?? []) {
    const element = objectsIn(copy).find((node) => node.type && node.id === (target.elementId ?? target));
    element.isVisible = target.isVisible ?? element.isVisible === false;
  }
  return copy;
}

function enteredValue(input: any, entry: Entry | undefined): string {
  if (input.type === 'Input.Toggle') {
    const [on, off] = [input.valueOn ?? 'true', input.valueOff ?? 'false'];
    return (entry ?? input.value === on) ? on : off;
  }
  if (entry === undefined) return String(input.value ?? '');
  if (input.type !== 'Input.ChoiceSet' || entry === '') return String(entry);
  const titles = [entry].flat().map(String);
  if (titles.length > 1 && !input.isMultiSelect) throw new Error(`"${labelOf(input)}" takes one choice.`);
  return titles.map((title) => byLabel<any>(input.choices, (choice) => choice.title, title).value).join(',');
}

function isValid(input: any, value: string): boolean {
  if (value === '') return !input.isRequired;
  if (input.type === 'Input.Number')
    return +value >= (input.min ?? -Infinity) && +value <= (input.max ?? Infinity);
  return value.length <= (input.maxLength ?? Infinity) && new RegExp(input.regex ?? '').test(value);
}

/** The inputs of the card that holds the button and of the cards around it, hidden ones included. */
function inputsFor(card: any, button: any): any[] {
  const within = (node: any): any[] => [node, ...partsOf(node).flatMap(within)];
  const nodes = within(card);
  const opener = nodes.find((node) => node.card && objectsIn(node.card).includes(button));
  return [...nodes.filter(isInput), ...(opener ? inputsFor(opener.card, button) : [])];
}

/**
 * What a press sends, given entries by label: the button's data with the inputs merged in as strings, and empty
 * ones left out. Throws where the client would refuse to send.
 */
export function submission(
  card: any,
  label: Label,
  entries: Record<string, Entry> = {},
): { verb?: string; data: any } {
  const button = findButton(card, label);
  const typed = new Map(
    Object.entries(entries).map(([name, entry]) => [byLabel(cardInputs(card), labelOf, name).id, entry]),
  );
  const inputs = button.associatedInputs?.toLowerCase() === 'none' ? [] : inputsFor(card, button);
  const values = inputs.flatMap((input) => {
    const value = enteredValue(input, typed.get(input.id));
    if (!isValid(input, value))
      throw new Error(`The card would not send "${value}" for "${labelOf(input)}".`);
    return value === '' ? [] : [[input.id, value]];
  });
  return { verb: button.verb, data: { ...button.data, ...Object.fromEntries(values) } };
}
