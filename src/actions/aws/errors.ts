import { shorten } from '../../text/shorten.ts';

/** What the SDK adds to an error. All of it may be missing. */
interface SdkError extends Error {
  code?: string;
  syscall?: string;
  $metadata?: { httpStatusCode?: number };
}

function detailsOf(error: unknown): Partial<SdkError> {
  return error instanceof Error ? error : {};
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
  const status = detailsOf(error).$metadata?.httpStatusCode ?? 0;
  return status >= 300 && status < 500 && status !== 408;
}

export function isThrottled(error: unknown): boolean {
  const { name, $metadata } = detailsOf(error);
  return name === 'ThrottlingException' || $metadata?.httpStatusCode === 429;
}

export function isAccessDenied(error: unknown): boolean {
  return detailsOf(error).name === 'AccessDeniedException';
}

export function neverConnected(error: unknown): boolean {
  const { code, syscall } = detailsOf(error);
  return syscall === 'connect' || syscall === 'getaddrinfo' || code === 'ECONNREFUSED';
}
