import { TransportError, type TransportFault } from '../../delivery/transport.ts';

/** What the connector's client rejects with. */
interface ConnectorError {
  statusCode?: number;
  code?: string;
  message?: string;
  response?: { headers?: { get(name: string): string | undefined } };
}

const FAULTS: Record<number, TransportFault> = {
  400: 'rejected',
  403: 'unreachable',
  404: 'unreachable',
  413: 'rejected',
  429: 'rate_limited',
};

/** `missing` is what a 404 means for this call. */
export function transportError(error: unknown, missing: TransportFault = 'unreachable'): TransportError {
  if (error instanceof TransportError) return error;
  const { statusCode = 0, code, message, response } = error as ConnectorError;
  const fault = statusCode === 404 ? missing : (FAULTS[statusCode] ?? 'unavailable');
  const retryAfterMs = Number(response?.headers?.get('retry-after')) * 1000 || undefined;
  // The client's own error holds the request, with the bot's token, and would take it to the log.
  const cause = new Error([statusCode, code, message].filter(Boolean).join(' '));
  return new TransportError(fault, { cause, retryAfterMs });
}

export function unreachable(why: string): TransportError {
  return new TransportError('unreachable', { cause: new Error(why) });
}

export function hasFault(error: unknown, fault: TransportFault): error is TransportError {
  return error instanceof TransportError && error.fault === fault;
}
