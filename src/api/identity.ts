import { parse as parseCookies } from 'cookie';
import type { Request, RequestHandler, Response } from 'express';
import { Refusal } from '../core/refusal.ts';
import type { Caller } from '../services/context.ts';
import { msg } from '../text/message.ts';
import type { Api } from './route.ts';

export const SESSION_COOKIE = 'runbook_session';

/** Turns a bearer token or the session cookie into a caller, which `callerOf` then gives. Refuses anyone else. */
export function identify({ services, publicUrl }: Pick<Api, 'services' | 'publicUrl'>): RequestHandler {
  return async (request, response, next) => {
    const token = tokenOf(request);
    const caller = await services.signIns.authenticate(
      token ?? sessionOf(request),
      token ? 'token' : 'session',
    );
    if (!token && request.method !== 'GET' && request.method !== 'HEAD') assertSameOrigin(request, publicUrl);
    response.locals.caller = caller;
    next();
  };
}

export function callerOf(response: Response): Caller {
  return response.locals.caller;
}

export function tokenOf(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.get('authorization') ?? '')?.[1];
}

export function sessionOf(request: Request): string {
  return parseCookies(request.get('cookie') ?? '')[SESSION_COOKIE] ?? '';
}

/** A browser adds the cookie whichever page asks. It also names that page's origin, which no script can forge. */
export function assertSameOrigin(request: Request, publicUrl: string): void {
  const { origin } = new URL(publicUrl);
  const isOurs = [origin, `${new URL(origin).protocol}//${request.get('host')}`].includes(
    request.get('origin') ?? '',
  );
  if (isOurs || request.get('sec-fetch-site') === 'same-origin') return;
  throw new Refusal('forbidden', msg('api.crossSite', { origin }));
}
