import type { BotFrameworkAuthentication } from 'botframework-connector';
import express, { type ErrorRequestHandler, type Request, Router } from 'express';
import { incoming } from './activity.ts';
import type { Dispatcher } from './dispatch.ts';
import { ENDPOINT } from './endpoint.ts';
import type { Parts } from './parts.ts';

/** A message is at most 100 KB of UTF-16, and comes with a copy of itself as HTML. */
const BODY_LIMIT = '512kb';

export interface Trust {
  authentication: BotFrameworkAuthentication;
  /** The bot's token goes wherever a service URL points. */
  isServiceUrl(url: string): boolean;
}

export function createRouter(
  { settings, log }: Parts,
  { authentication, isServiceUrl }: Trust,
  dispatcher: Dispatcher,
): Router {
  async function isAuthentic({ body, headers }: Request): Promise<boolean> {
    try {
      const { claimsIdentity } = await authentication.authenticateRequest(body, headers.authorization ?? '');
      // botbuilder also takes the tokens of emulators and skills, which vouch for no service URL.
      return claimsIdentity.getClaimValue('serviceurl') === body.serviceUrl;
    } catch (error) {
      log.warn(
        { reason: String(error) },
        `Refused a request to ${ENDPOINT}: its token could not be verified`,
      );
      return false;
    }
  }

  const refuseBody: ErrorRequestHandler = (error, _request, response, _next) => {
    response.sendStatus(error.status ?? 500);
  };

  const receive: express.RequestHandler = async (request, response) => {
    if (!(await isAuthentic(request))) return void response.set('WWW-Authenticate', 'Bearer').sendStatus(401);
    const { data: activity } = incoming.safeParse(request.body);
    if (!activity) return void response.sendStatus(400);
    const { channelId, serviceUrl } = activity;
    const tenantId = activity.channelData?.tenant?.id;
    const isOurs = channelId === 'msteams' && tenantId?.toLowerCase() === settings.tenantId.toLowerCase();
    if (!isOurs || !isServiceUrl(serviceUrl)) {
      log.warn({ channelId, tenantId, serviceUrl }, 'Refused an activity from outside this tenant of Teams');
      return void response.sendStatus(403);
    }
    const body = await dispatcher.take(activity);
    if (body) response.json(body);
    else response.end();
  };

  return Router().post(ENDPOINT, express.json({ limit: BODY_LIMIT }), refuseBody, receive);
}
