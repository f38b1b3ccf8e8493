import { join } from 'node:path';
import compression from 'compression';
import express, { Router } from 'express';
import helmet from 'helmet';

/** The same folder from `src/api` as from `dist/api`. */
const BUILT = join(import.meta.dirname, '../../dist/web');
const PAGES = ['/', '/login', '/p/*rest'];
const SELF = ["'self'"];
const NONE = ["'none'"];

/** Serves the built web app. Every other path is left to the routes that follow. */
export function webRouter(folder = BUILT): Router {
  const headers = helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        // The Adaptive Cards renderer styles elements through the DOM, which this allows.
        styleSrc: SELF,
        imgSrc: SELF,
        connectSrc: SELF,
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
      },
    },
    // Whatever ends TLS decides this, as it binds every site on the host.
    strictTransportSecurity: false,
    xFrameOptions: { action: 'deny' },
  });
  const assets = express.static(join(folder, 'assets'), { immutable: true, maxAge: '1y', redirect: false });
  return Router()
    .use('/assets', headers, compression(), assets)
    .get(PAGES, headers, (_request, response) => {
      response.sendFile('index.html', { root: folder, headers: { 'Cache-Control': 'no-cache' } });
    });
}
