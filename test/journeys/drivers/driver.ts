import type { Channel } from '../../../src/core/address.ts';
import { cardButtons, cardText } from '../../fakes/adaptive-card-rules.ts';
import { objectsIn } from '../../fakes/slack/service.ts';

/** A message or a form, as a person reads it. Pressing one that was read earlier is pressing an old copy. */
export interface Seen {
  id: string;
  text: string;
  buttons: string[];
  /** The buttons that ask before they act. */
  guarded: string[];
  links: string[];
  /** The names of those whom it notifies. Left out where the surface has no mentions. */
  pings?: string[];
  /** In a form: what is wrong, by the field that it stands beside. */
  errors?: Record<string, string>;
  source: any;
}

export interface Traits {
  locale?: 'ja';
  /** `stranger`: their address is no member's. `guest`: it is, but the service doesn't vouch for them. */
  outsider?: 'stranger' | 'guest';
}

/** What one person can do on a surface. */
export interface Hands {
  type(words: string, thread?: Seen): Promise<unknown>;
  /** Says yes where the button asks first. */
  press(message: Seen, label: string): Promise<unknown>;
  pick(picker: Seen, runbook: { name: string; slug: string }): Promise<unknown>;
  submit(form: Seen, label: string, values: Record<string, string>): Promise<unknown>;
  /** All that they alone can see: replies, direct messages, forms and files. */
  privately(): Promise<Seen[]>;
}

/** A surface with one channel. */
export interface Driver {
  address: Channel;
  person(name: string, traits?: Traits): Promise<Hands>;
  /** The bot's messages that begin a thread. */
  channel(): Promise<Seen[]>;
  thread(card: Seen): Promise<Seen[]>;
  /** Takes out what the service would have refused so far. */
  violations(): string[];
}

export const linksIn = (payload: unknown): string[] =>
  [...JSON.stringify(payload ?? '').matchAll(/(?:"url":"|<|\]\()(https?:[^"|)>]+)/g)].map(([, url]) => url!);

export function readAdaptiveCard(card: any = {}): Omit<Seen, 'id' | 'source'> {
  const buttons = cardButtons(card).filter(({ title }) => title);
  const errors = (card.body ?? []).flatMap((element: any, index: number) => {
    const below = card.body[index + 1];
    const isWrong = element.label && objectsIn(below).some(({ color }) => color === 'Attention');
    return isWrong ? [[element.label, cardText(below)]] : [];
  });
  return {
    text: cardText(card),
    buttons: buttons.map(({ title }) => title),
    guarded: buttons.filter((button) => button.card).map(({ title }) => title),
    links: linksIn(card),
    errors: Object.fromEntries(errors),
  };
}

/** A few words that are not in a card. */
export const remark = (id: string, text: string): Seen => ({
  id,
  text,
  buttons: [],
  guarded: [],
  links: [],
  source: {},
});
