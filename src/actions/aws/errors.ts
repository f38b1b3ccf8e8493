import { shorten } from '../../text/shorten.ts';

/** What the SDK adds to an error. All of it may be missing. */
export interface SdkError extends Error {
  code?: string;
  syscall?: string;
  $metadata?: { httpStatusCode?: number };
}

/** `AccessDenied: User … is not authorized`, on one line. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { name, message, code }: SdkError = error;
  const parts = [code ?? (name === 'Error' ? '' : name), message.replace(/\s+/g, ' ').trim()];
  return shorten(parts.filter(Boolean).join(': '), 1000);
}
