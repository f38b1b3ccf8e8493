import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { range } from '../measure.ts';
import type { Rig } from './rig.ts';

const BODY = JSON.stringify({ status: 'ok', padding: 'x'.repeat(172) });

export type Target = Awaited<ReturnType<typeof startTarget>>;

/** What steps call. It answers with 200 bytes of JSON: at once, or at `/step?ms=500` after that long. */
export async function startTarget(rig: Rig) {
  const events = new EventEmitter();
  const arrivals: number[] = [];
  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => {
    events.emit(String(arrivals.push(performance.now())));
    const answer = () => response.writeHead(200, { 'content-type': 'application/json' }).end(BODY);
    const delay = request.url!.split('?ms=')[1];
    if (delay) setTimeout(answer, Number(delay));
    else answer();
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  rig.defer(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  let expected = 0;

  return {
    origin,
    /** When each request came. */
    arrivals,
    steps: (count: number, { name = 'get', ms = 0 } = {}) =>
      range(count).map((index) => ({
        name: `${name}_${index}`,
        type: 'http',
        url: `${origin}/step${ms ? `?ms=${ms}` : ''}`,
      })),

    /** The time from the start of `cause` to the last of the requests that it must lead to. */
    async timeTo(requests: number, cause: () => Promise<unknown>) {
      expected += requests;
      const start = performance.now();
      await Promise.all([once(events, String(expected)), cause()]);
      return arrivals[expected - 1]! - start;
    },

    assertNoneExtra() {
      if (arrivals.length !== expected) throw new Error(`${arrivals.length} requests came, not ${expected}.`);
    },
  };
}
