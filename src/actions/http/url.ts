import { Refusal } from '../../core/refusal.ts';
import { namesHost, parseWebAddress } from '../../definition/addresses.ts';
import { type Part, renderParts, type Scope } from '../../expression/index.ts';
import { type MessageKey, msg } from '../../text/message.ts';

type Section = 'host' | 'path' | 'query';

const PAST_THE_HOST = /^[^/]*\/\/[^/\\]*[/\\]/;
const HOST_VALUE = /^[\p{L}\p{N}\p{M}._:[\]-]*$/u;
const DOT_SEGMENT = /^([^?#]*[/\\])?(\.|%2e){1,2}([/\\?#]|$)/i;

/** With a base, the result is certain to lie under it. */
export function renderUrl(template: string, scope: Scope, baseUrl: string | undefined): URL {
  const written = assemble(renderParts(template.trim(), scope), baseUrl === undefined ? 'host' : 'path');
  // The URL parser drops these, so the checks must not see them either.
  const text = written.replace(/[\t\n\r]/g, '').trim();
  if (DOT_SEGMENT.test(text)) refuse('actions.dotSegment');
  const url = baseUrl === undefined ? parse(text) : under(new URL(baseUrl), text);
  if (url.username || url.password) refuse('actions.urlCredentials');
  return url;
}

function percentEncode(text: string): string {
  // Half of a surrogate pair has no UTF-8, and would make the encoder throw.
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}

export function encodePairs(pairs: readonly (readonly [string, string])[]): string {
  return pairs.map((pair) => pair.map(percentEncode).join('=')).join('&');
}

/** A part of a query or a form. */
export function encodePart({ text, literal, lastFilter }: Part): string {
  return literal || lastFilter === 'urlencode' || lastFilter === 'safe' ? text : percentEncode(text);
}

function assemble(parts: readonly Part[], start: Section): string {
  let section = start;
  let written = '';
  for (const [index, part] of parts.entries()) {
    // A value at the very start is the address itself, not a piece of it.
    const text = index === 0 && !part.literal ? part.text.trim() : place(part, section);
    written += text;
    if (/[?#]/.test(text)) section = 'query';
    else if (section === 'host' && /[/\\]/.test(text) && PAST_THE_HOST.test(written)) section = 'path';
  }
  return written;
}

function place(part: Part, section: Section): string {
  if (part.literal || part.lastFilter === 'safe') return part.text;
  if (section === 'query') return encodePart(part);
  // Jinja2's `urlencode` leaves slashes, which would add segments.
  if (section === 'path') return encodePart(part).replaceAll('/', '%2F');
  const host = part.text.trim();
  return HOST_VALUE.test(host) ? host : refuse('actions.badHostValue');
}

function under(base: URL, text: string): URL {
  const root = base.pathname.replace(/\/$/, '');
  const path = /^[?#]/.test(text) ? base.pathname + text : `${root}/${text.replace(/^\//, '')}`;
  // A full address is welcome if it lies under the base: APIs link to their next page that way.
  const url = parse(namesHost(text) ? text : base.origin + path, 'actions.outsideConnection');
  if (url.origin !== base.origin || !`${url.pathname}/`.startsWith(`${root}/`)) {
    refuse('actions.outsideConnection');
  }
  if (base.username || base.password) refuse('actions.urlCredentials');
  addQuery(url, base.search.slice(1));
  return url;
}

export function addQuery(url: URL, query: string): void {
  if (query) url.search = url.search ? `${url.search}&${query}` : query;
}

function parse(text: string, complaint: MessageKey = 'actions.notUrl'): URL {
  return parseWebAddress(text) ?? refuse(complaint);
}

function refuse(key: MessageKey): never {
  throw new Refusal('invalid', msg(key));
}
