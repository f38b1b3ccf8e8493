import { z } from 'zod';
import type { Page } from '../services/context.ts';
import type { Message } from '../text/message.ts';
import { type Locale, translate } from '../text/translate.ts';

export const paging = z.strictObject({
  limit: z.coerce.number().int().min(1).max(500).default(50),
  cursor: z.string().max(300).optional(),
});

export function pageJson<Item>({ items, next }: Page<Item>, itemJson: (item: Item) => unknown): object {
  return { items: items.map((item) => itemJson(item)), next: next ?? null };
}

export function timeJson(time: number): string;
export function timeJson(time: number | undefined): string | null;
export function timeJson(time: number | undefined): string | null {
  return time === undefined ? null : new Date(time).toISOString();
}

export function textJson(message: Message | undefined, locale: Locale): string | null {
  return message ? translate(message, locale) : null;
}
