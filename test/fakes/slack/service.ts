// What the Slack and Teams fakes share: a loopback server, a call log, injected faults and rate windows.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Clock } from '../../../src/core/clock.ts';
import { listenOnLoopback } from '../listen.ts';

/** A status to answer with, no answer until `recover()`, or a call that takes effect and loses its reply. */
export type Fault = number | 'hang' | 'lose-reply';
export type Reply = { status?: number; headers?: Record<string, string>; body?: unknown; error?: string };
type Call = { method: string; args: any; at: number; status?: number; error?: string; fault?: Fault };
type Route = { method: string; args: any; answer: () => Reply };
export type Router = (request: IncomingMessage, url: URL, body: Buffer) => Route;
/** At most `calls` in any `seconds`. */
export type Limit = [calls: number, seconds: number];

export const tooManyRequests = (seconds: number): Reply => ({
  status: 429,
  headers: { 'retry-after': String(seconds) },
  body: { ok: false, error: 'ratelimited' },
  error: 'ratelimited',
});

export async function startService(clock: Clock, violations: string[], route: Router) {
  const calls: Call[] = [];
  let faults: { method: string; fault: Fault; times: number; retryAfter: number }[] = [];
  const hung: (() => void)[] = [];
  let down = false;

  const server = createServer(async (request, response) => {
    try {
      const { method, args, answer } = route(request, new URL(request.url!, url), await buffer(request));
      const planned = down ? undefined : faults.find((each) => each.method === method && each.times-- > 0);
      const fault = down ? 503 : planned?.fault;
      const call: Call = { method, args: structuredClone(args), at: clock(), fault };
      calls.push(call);
      if (fault === 'hang') return void hung.push(() => response.destroy());
      const injected = fault === 429 ? tooManyRequests(planned!.retryAfter) : { status: Number(fault) };
      const {
        status = 200,
        headers,
        body = {},
        error,
      }: Reply = typeof fault === 'number' ? injected : answer();
      Object.assign(call, { status, error });
      if (fault === 'lose-reply') return void response.destroy();
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    } catch (error) {
      if (request.complete) violations.push(`${request.url} could not be understood: ${error}`);
      response.writeHead(400).end();
    }
  });
  await listenOnLoopback(server);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const controls = {
    url,
    /** Every breach of the contract, even one whose error the product swallowed. Expect `[]` after a test. */
    violations,
    /** The calls so far, of one method or of all, with their time on the fake's clock. */
    calls: (method?: string) => calls.filter((call) => !method || call.method === method),
    failNext(method: string, fault: Fault, { times = 1, retryAfter = 1 } = {}) {
      faults.push({ method, fault, times, retryAfter });
    },
    /** Every call answers 503 until `recover()`. */
    outage() {
      down = true;
    },
    /** Ends an outage, forgets planned faults and drops the calls that hang. */
    recover() {
      down = false;
      faults = [];
      for (const drop of hung.splice(0)) drop();
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
  return { server, controls };
}

/** Counts a call against a key's limits. Answers 0, or the seconds to wait if it is one too many. */
export function rateWindows(clock: Clock) {
  const history = new Map<string, number[]>();
  return (key: string, limits: Limit[]): number => {
    const times = history.get(key) ?? [];
    const now = clock();
    const wait = Math.max(
      0,
      ...limits.map(([n, seconds]) => (times.at(-n) ?? -Infinity) + seconds * 1000 - now),
    );
    if (wait === 0) times.push(now);
    history.set(key, times);
    return Math.ceil(wait / 1000);
  };
}

/** Every object inside a JSON value, outermost first. */
export function objectsIn(value: any): any[] {
  if (typeof value !== 'object' || value === null) return [];
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(objectsIn)];
}

export const repeated = <T>(values: T[]): T[] =>
  values.filter((value, index) => value !== undefined && values.indexOf(value) < index);

export type Label = string | RegExp;

/** The one item that a person would take `label` to mean; throws, listing the choices, if there is none. */
export function byLabel<T>(items: T[], labelOf: (item: T) => string, label: Label): T {
  const found = items.filter((item) =>
    typeof label === 'string' ? labelOf(item) === label : label.test(labelOf(item)),
  );
  if (found.length === 1) return found[0]!;
  throw new Error(`Found ${found.length} of "${label}" among ${JSON.stringify(items.map(labelOf))}.`);
}
