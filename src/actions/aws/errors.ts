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
  const parts = [name === 'Error' ? code : name, message.replace(/\s+/g, ' ').trim()];
  return shorten(parts.filter(Boolean).join(': '), 1000);
}

/** AWS answered, and the answer was no. A 5xx or a 408 leaves open whether the work was done. */
export function isRejection(error: unknown): boolean {
  const status = (error as SdkError).$metadata?.httpStatusCode ?? 0;
  return status >= 300 && status < 500 && status !== 408;
}

export function neverConnected(error: unknown): boolean {
  const { code, syscall } = error as SdkError;
  return syscall === 'connect' || syscall === 'getaddrinfo' || code === 'ECONNREFUSED';
}
