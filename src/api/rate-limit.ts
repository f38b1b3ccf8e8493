import type { Request, RequestHandler } from 'express';
import { LRUCache } from 'lru-cache';
import { createAllowance, MOST_KEYS, type Rate } from '../core/allowance.ts';
import type { Clock } from '../core/clock.ts';
import { digestOf } from '../core/digest.ts';
import { type Message, msg } from '../text/message.ts';
import type { Locale } from '../text/translate.ts';
import { sessionOf, tokenOf } from './identity.ts';
import { localeFor, sendProblem } from './problem.ts';

/** The first that matches counts. Slack and Teams sign what they send, and are limited by person. */
const DOORS: readonly (Rate & { path: RegExp })[] = [
  { path: /^\/api\/v1\/projects\/[^/]+\/hooks\//i, perSecond: 1000, burst: 5000 },
  { path: /^\/api\/v1\//i, perSecond: 1000, burst: 2000 },
  { path: /^\/console\//i, perSecond: 100, burst: 500 },
  { path: /^\/mcp\/?$/i, perSecond: 50, burst: 200 },
];
/** Requests that prove no identity, for each address at each door. */
export const FAILURES: Rate = { perSecond: 1, burst: 200 };

/** Turns a request away before its body is read or the database is asked. */
export function limitRates(clock: Clock, locale: Locale): RequestHandler {
  const doors = DOORS.map((door) => ({
    ...door,
    requests: createAllowance(door, clock),
    failures: createAllowance(FAILURES, clock),
    // Many people share an address. Someone else's bad token must not lock out one that has worked.
    proven: new LRUCache<string, true>({ max: MOST_KEYS }),
  }));

  return (request, response, next) => {
    const { path, ip: address = '' } = request;
    const door = doors.find((each) => each.path.test(path));
    if (!door) return next();
    function refuse(seconds: number, reason: Message): void {
      sendProblem(response.set('Retry-After', String(seconds)), localeFor(request, locale), 429, reason);
    }

    const credential = credentialOf(request);
    const isProven = credential !== undefined && door.proven.get(credential);
    const barred = isProven ? 0 : door.failures.wait(address);
    if (barred > 0) return refuse(barred, msg('api.tooManyFailures', { seconds: barred }));
    const seconds = door.requests.take(credential ?? address);
    if (seconds > 0) return refuse(seconds, msg('api.tooManyRequests', { limit: door.perSecond, seconds }));

    response.on('close', () => {
      if (response.statusCode === 401) {
        door.failures.spend(address);
        if (credential) door.proven.delete(credential);
      } else if (credential && !isProven && response.headersSent && response.statusCode < 300)
        door.proven.set(credential, true);
    });
    next();
  };
}

/** As a digest, which is short whatever was sent. */
function credentialOf(request: Request): string | undefined {
  const secret = tokenOf(request) ?? sessionOf(request);
  return secret ? digestOf(secret) : undefined;
}
