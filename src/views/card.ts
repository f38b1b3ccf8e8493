/**
 * What the bot shows, for any surface. Texts are translated already, and are all literal:
 * a renderer lets none of them become markup, a link or a mention.
 */
export interface Card {
  /** One line, for a notification on a phone's lock screen. */
  summary: string;
  tone: 'neutral' | 'good' | 'attention' | 'danger';
  blocks: Block[];
}

export type Block =
  | { type: 'title'; text: string }
  /** Line breaks in it are kept. */
  | { type: 'text'; spans: Span[]; subtle?: boolean }
  | { type: 'facts'; facts: { label: string; value: Span[] }[] }
  | { type: 'code'; text: string }
  | { type: 'buttons'; buttons: Button[] }
  /** A list with search. A choice is a press, with the option's value as the field `choice`. */
  | { type: 'picker'; placeholder: string; options: Option[]; press: string }
  | { type: 'divider' };

export type Span =
  | string
  | { text: string; style: 'bold' | 'code' }
  /** Only ever to an address that we made. */
  | { text: string; url: string }
  /** A member, by e-mail address, shown as the service knows them. Only `ping` notifies. */
  | { person: string; ping?: boolean }
  /** Milliseconds since the epoch, shown in the reader's time zone. */
  | { time: number };

export type Button = { label: string; style?: 'primary' | 'danger' } & (
  | { url: string }
  | {
      /** Opaque to a surface, which hands it back to `Chat.press`. At most 1,000 characters. */
      press: string;
      /** The surface asks this before it sends the press. */
      confirm?: { title: string; text: string; yes: string; no: string };
    }
);

export interface Option {
  label: string;
  value: string;
}

/** A modal in Slack; a card with inputs elsewhere. Submitting it is a press, with the fields' values as text. */
export interface Form {
  title: string;
  blocks: Block[];
  fields: Field[];
  submit: { label: string; press: string };
}

export type Field = {
  name: string;
  label: string;
  hint?: string;
  required: boolean;
  value?: string;
  error?: string;
} & ({ type: 'text' | 'long_text' | 'number' } | { type: 'choice'; options: Option[] });

/** Views keep every card within these, which fit both Slack's limits and Teams'. */
export const CARD_LIMITS = {
  blocks: 40,
  characters: 8000,
  charactersInBlock: 2800,
  buttons: 6,
  options: 100,
} as const;

/** What a span reads as, apart from where it leads. The reader's time zone is not known, so a time names its own. */
export function spanText(span: Span): string {
  if (typeof span === 'string') return span;
  if ('text' in span) return span.text;
  if ('person' in span) return span.person;
  return `${new Date(span.time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** The people that these blocks show, for a surface that looks up their accounts. */
export function peopleIn(blocks: Block[]): Extract<Span, { person: string }>[] {
  return blocks.flatMap(spansIn).filter((span) => typeof span === 'object' && 'person' in span);
}

function spansIn(block: Block): Span[] {
  if (block.type === 'facts') return block.facts.flatMap((fact) => fact.value);
  return block.type === 'text' ? block.spans : [];
}
