import { MASK } from '../../core/credentials.ts';
import type { Json } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import type { HttpConnection } from '../../definition/schema/connection.ts';
import { ExpressionError } from '../../expression/index.ts';
import type { Message, MessageParam } from '../../text/message.ts';

export type Mask = (text: string) => string;

/** Hiding a header such as `X-Version: 2` would garble every reply. */
const SHORTEST_DERIVED = 4;
/** V8 limits the size of a pattern, so a long secret is matched piece by piece. */
const LONGEST_PIECE = 256;

/** These only say what form a message has. They are no secret, and a step may set its own. */
export function isPublicHeader(name: string): boolean {
  return /^(accept(-\w+)?|content-type|user-agent)$/i.test(name);
}

/** Hides a connection's secrets and header values, however a server may have spelt them back. */
export function createMask({ headers, secrets }: HttpConnection): Mask {
  const fromHeaders = Object.entries(headers)
    .filter(([name]) => !isPublicHeader(name))
    .flatMap(([, value]) => credentialsIn(value.trim()));
  const plain = [
    ...Object.values(secrets).map((secret) => secret.trim() || secret),
    ...fromHeaders.filter(isTelling),
  ];
  const forms = new Set([...plain, ...plain.flatMap(base64Forms).filter(isTelling)].flatMap(pieces));
  if (forms.size === 0) return (text) => text;
  const longestFirst = [...forms].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(anySpelling).join('|'), 'g');
  return (text) => text.replace(pattern, MASK);
}

export function maskJson(value: Json, mask: Mask): Json {
  if (typeof value === 'string') return mask(value);
  if (typeof value === 'number') return mask(String(value)) === String(value) ? value : MASK;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskJson(item, mask));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskJson(item, mask)]));
}

export function maskMessage({ key, params }: Message, mask: Mask): Message {
  const hide = (param: string | Message): string | Message =>
    typeof param === 'string' ? mask(param) : maskMessage(param, mask);
  const hideParam = (param: MessageParam): MessageParam => {
    if (typeof param === 'number') return param;
    return typeof param === 'string' || 'key' in param ? hide(param) : param.map(hide);
  };
  if (!params) return { key };
  return { key, params: Object.fromEntries(Object.entries(params).map(([name, p]) => [name, hideParam(p)])) };
}

export function maskError(error: unknown, mask: Mask): Error {
  if (error instanceof Refusal) return new Refusal(error.kind, maskMessage(error.reason, mask));
  if (error instanceof ExpressionError) {
    return new ExpressionError(maskMessage(error.reason, mask), error.undefinedPath?.map(mask));
  }
  // A new error, as the fields and the cause of the old one may hold the request.
  return new Error(mask(error instanceof Error ? (error.stack ?? error.message) : String(error)));
}

function isTelling(text: string): boolean {
  return text.length >= SHORTEST_DERIVED;
}

/** The whole value, the token after a scheme (`Bearer x`, `Token token=x`), and a Basic password. */
function credentialsIn(value: string): string[] {
  const [, scheme, token = ''] = /^(\S+)\s+(.+)$/.exec(value) ?? [];
  const named = [...value.matchAll(/=\s*"?([^\s",;=]{8,})/g)].map(([, part = '']) => part);
  const login = scheme?.toLowerCase() === 'basic' ? Buffer.from(token, 'base64').toString() : '';
  const password = login.slice(login.indexOf(':') + 1);
  // With no password, the user name is the API key.
  return [value, token, ...named, login, password || login.slice(0, -1)];
}

/** The characters that depend on the secret alone, at each of the three offsets it can have in a longer text. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const encodings = ['base64', 'base64url'] as const;
  return encodings.flatMap((encoding) => [
    bytes.toString(encoding),
    ...[0, 1, 2].map((offset) =>
      Buffer.concat([Buffer.alloc(offset), bytes])
        .toString(encoding)
        .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
    ),
  ]);
}

function pieces(text: string): string[] {
  const characters = [...text];
  const count = Math.ceil(characters.length / LONGEST_PIECE);
  const edge = (index: number): number => Math.floor((index * characters.length) / count);
  return Array.from({ length: count }, (_, index) => characters.slice(edge(index), edge(index + 1)).join(''));
}

/** Encoders differ in which characters they escape, so each one may be plain, URL-encoded or JSON-escaped. */
function anySpelling(text: string): string {
  return text.replace(/[^A-Za-z0-9]/gu, (character) => {
    const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
    const bytes = Buffer.from(character).toString('hex');
    const jsonEscape = character === '/' ? '\\/' : JSON.stringify(character).slice(1, -1);
    const spellings = new Set([
      eitherCase(bytes).replace(/(?:\d|\[..\]){2}/g, '%(?:25)?$&'),
      units.map((unit) => `\\\\u${eitherCase(unit)}`).join(''),
      literal(jsonEscape),
      literal(character),
      literal(character === ' ' ? '+' : character),
    ]);
    return `(?:${[...spellings].join('|')})`;
  });
}

function eitherCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
