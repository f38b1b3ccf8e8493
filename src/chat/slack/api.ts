import { format } from 'node:util';
import { type Logger, LogLevel, WebAPIPlatformError, type WebClientOptions } from '@slack/web-api';
import type { Log } from '../../core/log.ts';
import type { SlackSettings } from '../../settings.ts';

export const CALL_TIMEOUT_MS = 10_000;

const TOKEN_ERRORS = [
  'invalid_auth',
  'not_authed',
  'token_revoked',
  'token_expired',
  'account_inactive',
  'team_disabled',
  'not_allowed_token_type',
  'missing_scope',
];

/**
 * By default a client retries for half an hour, which posts twice after a lost reply, and stalls
 * every call after one 429, which outlasts a modal's trigger. With these, each call stands alone.
 */
export function clientOptions({ apiUrl }: SlackSettings, log: Log): WebClientOptions {
  return {
    slackApiUrl: apiUrl,
    logger: sdkLogger(log),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: CALL_TIMEOUT_MS,
  };
}

export function sdkLogger(log: Log): Logger {
  const ignore = (): void => {};
  return {
    // Debug lines hold whole payloads, and so sign-in links and whatever people typed.
    debug: ignore,
    info: (...parts) => log.info(format(...parts)),
    warn: (...parts) => log.warn(format(...parts)),
    error: (...parts) => log.error(format(...parts)),
    getLevel: () => LogLevel.INFO,
    setLevel: ignore,
    setName: ignore,
  };
}

/** The `error` of an `ok: false` answer. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof WebAPIPlatformError ? error.data.error : undefined;
}

/** Why Slack refused the token itself, if that is what a sign-in failed on. */
export function tokenError(error: unknown): string | undefined {
  return TOKEN_ERRORS.find((code) => code === errorCode(error));
}

/** For `catch`: Slack's answer `code` means "there is none", and any other error stands. */
export function noneOn(code: string): (error: unknown) => undefined {
  return (error) => {
    if (errorCode(error) !== code) throw error;
    return undefined;
  };
}
