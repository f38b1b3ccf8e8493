import { WebAPIRateLimitedError } from '@slack/web-api';
import { TransportError, type TransportFault } from '../../delivery/transport.ts';
import { errorCode } from './api.ts';

const CODES: [TransportFault, RegExp][] = [
  ['rate_limited', /^(rate_?limited|message_limit_exceeded)$/],
  ['gone', /^(message_not_found|thread_not_found|cant_update_message|edit_window_closed)$/],
  ['unreachable', /^((channel|users?)_not_found|not_in_channel|is_archived|user_disabled|cannot_dm_bot)$/],
  ['unreachable', /^(restricted_action\w*|cannot_reply_to_message|method_not_supported_for_channel_type)$/],
  ['unreachable', /^(missing_scope|no_permission|(ekm_)?access_denied|team_access_not_granted)$/],
  ['rejected', /^(invalid_(blocks\w*|arguments|metadata\w*)|msg_(blocks_)?too_long|no_text)$/],
];

/** Anything else counts as an outage, a revoked token too: what is owed then waits for the mend. */
export function asTransportError(cause: unknown): TransportError {
  if (cause instanceof TransportError) return cause;
  if (cause instanceof WebAPIRateLimitedError) {
    return new TransportError('rate_limited', { cause, retryAfterMs: cause.retryAfter * 1000 });
  }
  const code = errorCode(cause) ?? '';
  return new TransportError(CODES.find(([, codes]) => codes.test(code))?.[0] ?? 'unavailable', { cause });
}
