import { once } from 'node:events';
import { createServer, type RequestListener, request as send } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { listenOnLoopback } from '../fakes/listen.ts';

/** On loopback, for the length of one test. Gives its address. */
export async function startServer(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await listenOnLoopback(server);
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Passes requests on to `target`, but those with this method only once it is released. */
export async function startHoldingProxy(target: string, heldMethod: string) {
  const events = new EventTarget();
  const [arrived, released] = [once(events, 'arrived'), once(events, 'released')];
  const url = await startServer(async (request, response) => {
    const { method, headers } = request;
    if (method === heldMethod) {
      events.dispatchEvent(new Event('arrived'));
      await released;
    }
    request.pipe(
      send(`${target}${request.url}`, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
      ),
    );
  });
  return { url, arrived, release: () => events.dispatchEvent(new Event('released')) };
}
