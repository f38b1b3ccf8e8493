import { createHash } from 'node:crypto';
import type { Json } from '../core/json.ts';

/** An id of fixed length, which every process makes alike from the same parts. */
export function digestOf(...parts: Json[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url');
}
