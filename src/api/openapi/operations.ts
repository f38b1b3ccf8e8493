import { z } from 'zod';
import { SESSION_COOKIE } from '../identity.ts';
import { PROJECT, type Route } from '../route.ts';
import { ROUTES } from '../routes/index.ts';
import { signIn } from '../session.ts';

export interface Operation extends Omit<Route, 'handle'> {
  /** Any one of these admits. Left out: a token or a session. Empty: nothing is needed. */
  security?: (keyof typeof SECURITY_SCHEMES)[];
  /** Every other body may be YAML too. */
  isJsonOnly?: boolean;
}

export const SECURITY_SCHEMES = {
  token: { type: 'http', scheme: 'bearer', description: 'From `runbook token`, or made in the settings.' },
  session: {
    type: 'apiKey',
    in: 'cookie',
    name: SESSION_COOKIE,
    description:
      "From `POST /session`. A call that changes something must come from the server's own origin.",
  },
  hookSecret: { type: 'http', scheme: 'bearer', description: "The trigger's `secret`." },
  pagerDutySignature: { type: 'apiKey', in: 'header', name: 'X-PagerDuty-Signature' },
  grafanaSignature: {
    type: 'apiKey',
    in: 'header',
    name: 'X-Grafana-Alerting-Signature',
    description: 'A signed timestamp goes in `X-Grafana-Alerting-Timestamp`.',
  },
};

/** The routes, and the calls that are mounted by themselves because they take no member's identity. */
export const OPERATIONS: readonly Operation[] = [
  ...ROUTES,
  { method: 'get', path: '/openapi.json', summary: 'Read this description', security: [] },
  {
    method: 'post',
    path: '/session',
    summary: 'Sign in, with the part of a sign-in link after #',
    body: signIn,
    security: [],
  },
  { method: 'delete', path: '/session', summary: 'Sign out', security: ['session'] },
  {
    method: 'post',
    path: `${PROJECT}/hooks/:trigger`,
    summary: 'Report alerts to a trigger',
    body: z.looseObject({}).describe("As the trigger's `source` sends it."),
    isJsonOnly: true,
    security: ['hookSecret', 'pagerDutySignature', 'grafanaSignature'],
  },
];

const ifMatch = {
  name: 'If-Match',
  description: 'The version that the change is made to, 0 for none, or * for any. If that is not so: 409.',
};

/** The request headers that a call reads, by its method and path. */
export const HEADERS: Readonly<Record<string, { name: string; description: string }>> = {
  [`put ${PROJECT}/runbooks/:slug`]: ifMatch,
  [`post ${PROJECT}/runbooks/:slug/versions/:version/restore`]: ifMatch,
  [`post ${PROJECT}/runbooks/:slug/runs`]: {
    name: 'Idempotency-Key',
    description: 'A key that you have used before gives the first run back, with 200, and starts nothing.',
  },
};

export function keyOf({ method, path }: Operation): string {
  return `${method} ${path}`;
}
