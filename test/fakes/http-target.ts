import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { listenOnLoopback } from './listen.ts';

interface SeenRequest {
  method: string;
  /** As it came over the wire, with the query. */
  url: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
  /** The client's port, which tells whether a connection was used again. */
  port: number;
}

/** A body that is neither text nor bytes goes as JSON. `drop` closes the connection without a word. */
export type Reply = { status?: number; headers?: Record<string, string | string[]>; body?: unknown } | 'drop';
type Answer = Reply | ((request: SeenRequest, response: ServerResponse) => Reply | Promise<Reply>);

export interface HttpTarget {
  origin: string;
  requests: SeenRequest[];
  requestsTo(path: string): SeenRequest[];
  /** One answer for each request in turn; the last one repeats. Any other path gets 200 `{ ok: true }`. */
  on(path: string, ...answers: Answer[]): void;
  /** Keeps the requests to a path waiting until `release`. `arrived` gives the first of them. */
  hold(path: string): { arrived: Promise<SeenRequest>; release(reply?: Reply): void };
  close(): Promise<void>;
}

const OK: Reply = { body: { ok: true } };

/** A loopback server for `http` steps to call. Its origin must be among the allowed ones. */
export async function startHttpTarget(): Promise<HttpTarget> {
  const requests: SeenRequest[] = [];
  const scripts = new Map<string, Answer[]>();

  const server = createServer(async (incoming, response) => {
    const { method = '', url = '', headers, socket } = incoming;
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const { pathname: path, searchParams: query } = new URL(`http://target${url}`);
    const request = { method, url, path, query, headers, body: body.toString(), port: socket.remotePort! };
    requests.push(request);
    const answers = scripts.get(path) ?? [];
    const answer = (answers.length > 1 ? answers.shift() : answers[0]) ?? OK;
    send(response, typeof answer === 'function' ? await answer(request, response) : answer);
  });
  await listenOnLoopback(server);

  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    requestsTo: (path) => requests.filter((request) => request.path === path),
    on: (path, ...answers) => void scripts.set(path, answers),
    hold(path) {
      let release!: (reply: Reply) => void;
      const released = new Promise<Reply>((resolve) => {
        release = resolve;
      });
      const arrived = new Promise<SeenRequest>((resolve) => {
        const wait = (request: SeenRequest) => {
          resolve(request);
          return released;
        };
        scripts.set(path, [wait]);
      });
      return { arrived, release: (reply = OK) => release(reply) };
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

function send(response: ServerResponse, reply: Reply): void {
  if (reply === 'drop') {
    response.destroy();
    return;
  }
  const { status = 200, headers, body = '' } = reply;
  const isRaw = typeof body === 'string' || body instanceof Uint8Array;
  response.writeHead(status, { 'content-type': isRaw ? 'text/plain' : 'application/json', ...headers });
  response.end(isRaw ? body : JSON.stringify(body));
}
