import type { en } from './catalog-en.ts';

type Catalog = typeof en;
type WithoutPlural<Key> = Key extends `${infer Stem}_${'one' | 'other'}` ? Stem : Key;

/** `area.key` names the text `key` in `locales/<language>/<area>.json`. */
export type MessageKey = {
  [Area in keyof Catalog]: `${Area}.${WithoutPlural<keyof Catalog[Area] & string>}`;
}[keyof Catalog];

export type MessageParam = string | number | Message | readonly (string | Message)[];

/** A text whose language is not chosen yet. It is plain data, so it can be stored and sent. */
export interface Message {
  key: MessageKey;
  params?: Record<string, MessageParam>;
}

export function msg(key: MessageKey, params?: Record<string, MessageParam>): Message {
  return params ? { key, params } : { key };
}
