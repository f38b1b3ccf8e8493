import { hash } from 'node:crypto';

/** An id of fixed length, which every process makes alike from the same parts. They must be fit for JSON. */
export function digestOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url');
}
