import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';

export interface HttpServer {
  url: string;
  /** Until this is called, every request gets 503. */
  serve(listener: RequestListener): void;
  /** Takes no more requests, and gives those under way a moment to end. */
  close(): Promise<void>;
}

const DRAIN_MS = 5000;
const IDLE_CHECK_MS = 25;
/** Longer than a load balancer's, so that it never sends on a connection that we are closing. */
const KEEP_ALIVE_MS = 65_000;
/** How many milliseconds a slow client gets. */
const PATIENCE = {
  headersTimeout: 15_000,
  requestTimeout: 60_000,
  connectionsCheckingInterval: 5000,
  /** For one that stops reading its reply. It is longer than any long poll. */
  silence: 120_000,
};

export async function listen(
  host: string,
  port: number,
  { silence, ...timeouts } = PATIENCE,
): Promise<HttpServer> {
  let current: RequestListener = (_request, response) =>
    response.writeHead(503, { 'retry-after': '1' }).end();
  const server = createServer(timeouts, (request, response) => current(request, response));
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  server.timeout = silence;
  await once(server.listen(port, host), 'listening').catch(({ code = '' }: NodeJS.ErrnoException) => {
    const place = { host, port: String(port) };
    throw new Refusal(
      'conflict',
      code === 'EADDRINUSE' ? msg('cli.portBusy', place) : msg('cli.cannotListen', { ...place, code }),
    );
  });
  return {
    url: localUrl(host, (server.address() as AddressInfo).port),
    serve(listener) {
      current = listener;
    },
    async close() {
      if (!server.listening) return;
      const idle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), 'close');
      clearInterval(idle);
      clearTimeout(cutOff);
    },
  };
}

/** Where a browser on this machine finds the server. */
export function localUrl(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://localhost:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
