import { type CookieOptions, Router } from 'express';
import { z } from 'zod';
import type { Caller } from '../services/context.ts';
import type { Services } from '../services/index.ts';
import { rightsOf } from '../services/rights.ts';
import { SESSION_SECONDS } from '../services/sign-ins.ts';
import { parseBody, readText } from './body.ts';
import { assertSameOrigin, SESSION_COOKIE, sessionOf } from './identity.ts';
import type { Api } from './route.ts';

export const signIn = z.strictObject({ token: z.string().trim().min(1).max(200) });

/** The two calls that need no identity: they make one, and end one. */
export function sessionRouter({ services, publicUrl }: Api): Router {
  // Lax, so that a link in chat opens signed in. No GET changes anything.
  const cookie: CookieOptions = { httpOnly: true, sameSite: 'lax', secure: publicUrl.startsWith('https:') };
  return Router()
    .post('/session', readText, async (request, response) => {
      // Another site must not sign a visitor in as someone else. What sends no origin is no browser.
      if (request.get('origin')) assertSameOrigin(request, publicUrl);
      const { caller, secret } = await services.signIns.signIn(parseBody(signIn, request).token);
      response.cookie(SESSION_COOKIE, secret, { ...cookie, maxAge: SESSION_SECONDS * 1000 });
      response.status(201).json(await meJson(services, caller));
    })
    .delete('/session', async (request, response) => {
      assertSameOrigin(request, publicUrl);
      await services.signIns.signOut(sessionOf(request));
      response.clearCookie(SESSION_COOKIE, cookie).status(204).end();
    });
}

export async function meJson({ projects, setUp }: Services, caller: Caller): Promise<object> {
  const { kind, id } = caller.actor;
  return {
    kind,
    id,
    email: kind === 'person' ? id : null,
    project: caller.project,
    projects: (await projects.list(caller)).map(({ name, role }) => ({
      name,
      role,
      rights: rightsOf(caller, role),
    })),
    server: { chat_services: setUp.chatServices, max_command_timeout: setUp.maxCommandTimeoutSeconds },
  };
}
