import { brotliDecompressSync, unzipSync } from 'node:zlib';
import type { Json, JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { parseJson } from '../extract.ts';
import { isJsonType } from './body.ts';
import type { ReplyHead } from './exchange.ts';
import { MAX_BODY_BYTES } from './request.ts';

const DECOMPRESSORS = new Map([
  ['gzip', unzipSync],
  ['x-gzip', unzipSync],
  ['deflate', unzipSync],
  ['br', brotliDecompressSync],
]);

export const replyTooLarge: Message = msg('actions.replyTooLarge', { limit: MAX_BODY_BYTES });

/** Header names are in lower case; a repeated header is joined with commas. */
export function headersOf({ headers }: ReplyHead): JsonObject {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = '']) => [
      name,
      Array.isArray(value) ? value.join(', ') : value,
    ]),
  );
}

/** Parsed when it is JSON, else text. Throws a `Refusal` when it can't be read, or unpacks to too much. */
export function readBody({ headers }: ReplyHead, bytes: Buffer): Json {
  if (bytes.length === 0) return '';
  const type = String(headers['content-type'] ?? '');
  const text = decode(bytes, String(headers['content-encoding'] ?? ''), type);
  // Many health endpoints send JSON under another type.
  const parsed = isJsonType(type) || /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  return parsed === undefined ? text : parsed;
}

function decode(bytes: Buffer, encoding: string, type: string): string {
  const charset = /charset="?([\w:.-]+)/i.exec(type)?.[1];
  try {
    const decompress = DECOMPRESSORS.get(encoding.toLowerCase());
    const plain = decompress ? decompress(bytes, { maxOutputLength: MAX_BODY_BYTES }) : bytes;
    return new TextDecoder(charset).decode(plain);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw new Refusal('too_large', replyTooLarge);
    throw new Refusal('invalid', msg('actions.replyUnreadable', { reason: message }));
  }
}
