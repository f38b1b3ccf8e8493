import { Readable } from 'node:stream';
import { MASK } from '../../core/credentials.ts';
import { isJsonObject, type Json, type JsonObject, mapValues } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';
import { isSecret, isSecretEntry } from './mask.ts';
import type { Shape } from './operation.ts';

export const REPLY_BYTES = 1024 * 1024;

type Members = Record<string, unknown>;

/** A reply as JSON, with its secrets masked. Only what the schema names gets through, so no `$metadata`. */
export async function readReply(reply: object, shape: Shape): Promise<JsonObject> {
  const members: Members = { ...reply };
  for (const [name, value] of Object.entries(members)) {
    if (value instanceof Readable) members[name] = await readBody(value);
  }
  return structure(members, shape, false);
}

export function assertWithinLimit(bytes: number): void {
  if (bytes > REPLY_BYTES)
    throw new Refusal('too_large', msg('aws.replyTooLarge', { bytes, limit: REPLY_BYTES }));
}

async function readBody(body: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    assertWithinLimit(bytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function structure(members: Members, shape: Shape, inSecret: boolean): JsonObject {
  const shapes = shape.getMemberSchemas();
  const converted: JsonObject = {};
  for (const [name, value] of Object.entries(members)) {
    const member = shapes[name];
    if (!member || value === undefined) continue;
    converted[name] = toJson(value, member, isSecret(shape, name, members, inSecret));
  }
  return converted;
}

function toJson(value: unknown, shape: Shape, secret: boolean): Json {
  if (value === null || value === undefined) return null;
  if (shape.isStructSchema() && isJsonObject(value)) return structure(value, shape, secret);
  const inner = (item: unknown, hidden = false): Json =>
    toJson(item, shape.getValueSchema(), secret || hidden);
  if (shape.isListSchema() && Array.isArray(value)) return value.map((item) => inner(item));
  if (shape.isMapSchema() && isJsonObject(value))
    return mapValues(value, (item, key) => inner(item, isSecretEntry(shape, key)));
  if (secret) return MASK;
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Uint8Array) {
    return Buffer.from(value).toString(shape.getMergedTraits().httpPayload ? 'utf8' : 'base64');
  }
  // CloudWatch does send NaN and Infinity, which JSON lacks.
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : (value as Json);
}
