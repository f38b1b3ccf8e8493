import { type Actor, actorName } from '../../core/actor.ts';
import type { Json } from '../../core/json.ts';
import type { People } from '../../definition/schema/values.ts';
import { type MessageKey, type MessageParam, msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { translate } from '../../text/translate.ts';
import type { Block, Span } from '../card.ts';
import type { ViewContext } from '../context.ts';

export type Line = Span[];

/** Em spaces, as both services collapse ordinary ones. */
export const INDENT = '\u2003\u2003';

/** Stands where spans will go while a text is translated, so users' words never pass through it. */
const SLOT = '\uE000';
const MOST_NAMED = 20;

export function say({ locale }: ViewContext, key: MessageKey, params?: Record<string, MessageParam>): string {
  return translate(msg(key, params), locale);
}

/** A text with spans in its placeholders, in whatever order the language puts them. */
export function phrase(
  context: ViewContext,
  key: MessageKey,
  slots: Record<string, Span | Line | number>,
): Line {
  const params = Object.entries(slots).map(([name, value]) => [
    name,
    typeof value === 'number' ? value : SLOT + name + SLOT,
  ]);
  return say(context, key, Object.fromEntries(params))
    .split(SLOT)
    .flatMap((part, index) => (index % 2 === 0 ? part : slots[part]))
    .filter((span): span is Span => span !== undefined && span !== '');
}

export function bold(text: string): Span {
  return { text, style: 'bold' };
}

export function code(text: string): Span {
  return { text, style: 'code' };
}

export function nameOf(context: ViewContext, actor: Actor, ping = false): Span {
  if (actor.kind === 'person') return ping ? { person: actor.id, ping } : { person: actor.id };
  return plainNameOf(context, actor);
}

export function plainNameOf({ locale }: ViewContext, actor: Actor): string {
  const name = actorName(actor);
  return typeof name === 'string' ? name : translate(name, locale);
}

/** "an admin, an editor or Aki" */
export function anyOf(context: ViewContext, { roles, members }: People, ping: boolean): Line {
  const names: Span[] = [
    ...roles.map((role) => say(context, `engine.role_${role}`)),
    ...members.slice(0, MOST_NAMED).map((id) => nameOf(context, { kind: 'person', id }, ping)),
    ...(members.length > MOST_NAMED ? ['…'] : []),
  ];
  return new Intl.ListFormat(context.locale, { type: 'disjunction' })
    .formatToParts(names.map((_, index) => String(index)))
    .map(({ type, value }) => (type === 'element' && names[Number(value)]) || value);
}

export function oneLine(value: Json, limit: number): string {
  const isWords = Array.isArray(value) && value.every((item) => typeof item === 'string');
  const text = typeof value === 'string' ? value : isWords ? value.join(', ') : JSON.stringify(value);
  return shorten(text, limit).replace(/\s+/g, ' ').trim() || '—';
}

/** Leaves out the parts that are absent or empty. */
export function joined(parts: (Line | Span | false | undefined)[], separator = ' · '): Line {
  return parts
    .map((part) => (part ? [part].flat() : []))
    .filter((part) => part.length > 0)
    .flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}

export function paragraph(...lines: Parameters<typeof joined>[0]): Block {
  return { type: 'text', spans: joined(lines, '\n') };
}

export function footnote(...lines: Parameters<typeof joined>[0]): Block {
  return { type: 'text', spans: joined(lines, '\n'), subtle: true };
}
