import type { JsonObject } from '../../core/json.ts';
import type { Span } from '../card.ts';
import { literalRuns } from './literal.ts';
import type { AdaptiveOptions } from './options.ts';

const FONTS = { bold: { weight: 'Bolder' }, code: { fontType: 'Monospace' } };
/** Words and punctuation in which Markdown finds nothing: no list, link or emphasis. */
const PROSE = /^(?! *\d+[.)])(?:[\p{L}\p{N} ,()·、。：（）]|[.:?!](?= |$))*$/u;

export interface Mention extends JsonObject {
  type: 'mention';
  text: string;
}

/** Literal text as elements: none if it is empty. */
export function paragraph(spans: Span[], options: AdaptiveOptions, font: JsonObject = {}): JsonObject[] {
  if (!spans.some((span) => mentionOf(span, options))) return richText(spans, options, font);
  return linesOf(spans)
    .flatMap((line) => mentioning(line, options, font))
    .map((element, index) => (index > 0 ? { ...element, spacing: 'None' } : element));
}

/** Only a TextBlock can mention, and it renders Markdown. Unless the rest is harmless, mentions get their own line. */
function mentioning(line: Span[], options: AdaptiveOptions, font: JsonObject): JsonObject[] {
  const tags = line.flatMap((span) => mentionOf(span, options)?.text ?? []);
  if (tags.length === 0) return richText(line, options, font);
  const markdown = (text: string): JsonObject => ({ type: 'TextBlock', text, wrap: true, ...font });
  const parts = line.map((span) => mentionOf(span, options)?.text ?? harmless(span));
  if (!parts.includes(undefined)) return [markdown(parts.join(''))];
  return [...richText(line, options, font), markdown([...new Set(tags)].join(' '))];
}

function harmless(span: Span): string | undefined {
  if (typeof span === 'string') return PROSE.test(span) ? span : undefined;
  return 'time' in span ? timeOf(span) : undefined;
}

function linesOf(spans: Span[]): Span[][] {
  const lines: Span[][] = [[]];
  for (const span of spans) {
    if (span === '\n') lines.push([]);
    else lines.at(-1)?.push(span);
  }
  return lines;
}

function richText(spans: Span[], options: AdaptiveOptions, font: JsonObject): JsonObject[] {
  const inlines = joinStrings(spans).flatMap((span) => runsOf(span, font, options));
  return inlines.length > 0 ? [{ type: 'RichTextBlock', inlines }] : [];
}

/** The entity that makes Teams notify the person, where the span asks for that and Teams knows them. */
export function mentionOf(span: Span, { teams }: AdaptiveOptions): Mention | undefined {
  const account = typeof span === 'object' && 'person' in span && span.ping && teams?.people.get(span.person);
  if (!account) return undefined;
  // People choose their own display names.
  const name = account.name.replace(/[^\p{L}\p{M}\p{N} ,.'-]+/gu, ' ').trim() || '?';
  return { type: 'mention', text: `<at>${name}</at>`, mentioned: { id: account.id, name } };
}

function runsOf(span: Span, font: JsonObject, options: AdaptiveOptions): JsonObject[] {
  if (typeof span === 'string') return literalRuns(span, font, options);
  if ('style' in span) return literalRuns(span.text, { ...font, ...FONTS[span.style] }, options);
  if ('person' in span) {
    return literalRuns(options.teams?.people.get(span.person)?.name ?? span.person, font, options);
  }
  if ('url' in span) {
    const selectAction = { type: 'Action.OpenUrl', url: span.url };
    return literalRuns(span.text, { ...font, color: 'Accent', selectAction }, options);
  }
  return [{ type: 'TextRun', text: timeOf(span), ...font }];
}

function timeOf({ time }: { time: number }): string {
  // The functions take no fractions of a second.
  const moment = new Date(time).toISOString().replace(/\.\d+/, '');
  return `{{DATE(${moment}, SHORT)}} {{TIME(${moment})}}`;
}

function joinStrings(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (typeof span === 'string' && typeof last === 'string') joined[joined.length - 1] = last + span;
    else joined.push(span);
  }
  return joined;
}
