import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import compression from 'compression';
import express, { type Response, Router } from 'express';
import helmet from 'helmet';

/** The same folder from `src/api` as from `dist/api`. */
const BUILT = join(import.meta.dirname, '../../dist/web');
const PAGES = ['/', '/login', '/p/*rest'];
const SELF = ["'self'"];
const NONE = ["'none'"];

/** Serves the built web app. Every other path is left to the routes that follow. */
export function webRouter(): Router {
  const headers = helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: NONE,
        scriptSrc: SELF,
        // The code editor adds a style sheet of its own. Styling through the DOM needs no leave.
        styleSrc: [...SELF, (_request, response) => `'nonce-${newNonce(response as Response)}'`],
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
  const assets = express.static(join(BUILT, 'assets'), { immutable: true, maxAge: '1y', redirect: false });
  return Router()
    .use('/assets', headers, compression(), assets)
    .get(PAGES, headers, async (_request, response) => {
      const page = await readFile(join(BUILT, 'index.html'), 'utf8');
      response.set('Cache-Control', 'no-store').send(page.replace('STYLE_NONCE', response.locals.nonce));
    });
}

function newNonce({ locals }: Response): string {
  locals.nonce = randomBytes(16).toString('base64');
  return locals.nonce;
}
