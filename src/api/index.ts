import express, { type Express, type RequestHandler, Router } from 'express';
import helmet from 'helmet';
import type { Log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { shorten } from '../text/shorten.ts';
import { readText } from './body.ts';
import { identify } from './identity.ts';
import { handlerOf } from './mount.ts';
import { answerErrors, localeFor, sendProblem } from './problem.ts';
import type { Api } from './route.ts';
import { ROUTES } from './routes/index.ts';
import { sessionRouter } from './session.ts';

export interface HttpOptions extends Api {
  log: Log;
  isReady(): Promise<boolean>;
  /** Mounted at the root. Nothing has read the body yet, so they can check its signature. */
  routers: readonly RequestHandler[];
  /** How many addresses at the end of `X-Forwarded-For` to believe. */
  proxies?: number;
}

export function createHttpApp(options: HttpOptions): Express {
  const { locale, log, isReady, routers, publicUrl } = options;
  const app = express()
    .disable('etag')
    .set('trust proxy', options.proxies || false);
  // Over plain HTTP, an upgrade would leave a page without its scripts.
  const upgradeInsecureRequests = publicUrl.startsWith('https:') ? [] : null;
  app.use(
    helmet({
      contentSecurityPolicy: { directives: { upgradeInsecureRequests } },
      referrerPolicy: { policy: 'same-origin' },
    }),
  );

  app.get('/healthz', (_request, response) => response.json({ status: 'ok' }));
  app.get('/readyz', async (request, response) => {
    if (await isReady()) response.json({ status: 'ok' });
    else sendProblem(response, localeFor(request, locale), 503, msg('api.notReady'));
  });
  for (const router of routers) app.use(router);
  app.use('/api/v1', apiRouter(options));

  app.use(({ method, path }) => {
    throw new Refusal('not_found', msg('api.noSuchRoute', { method, path: shorten(path, 200) }));
  });
  return app.use(answerErrors(locale, log));
}

function apiRouter(api: Api): Router {
  const router = Router();
  router.use((_request, response, next) => {
    response.set('Cache-Control', 'no-store');
    next();
  });
  let description: string | undefined;
  router.get('/openapi.json', async (_request, response) => {
    // Few processes are ever asked for it, so none pays for it when it starts.
    const { openApiDocument } = await import('./openapi/document.ts');
    description ??= JSON.stringify(openApiDocument(api.publicUrl));
    response.type('json').send(description);
  });
  router.use(sessionRouter(api));
  // A stranger's body is never read.
  const admit = [identify(api), readText];
  for (const route of ROUTES) router[route.method](route.path, ...admit, handlerOf(route, api));
  return router;
}
