import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../src/api/server.ts';

const PATIENT = { headersTimeout: 60_000, requestTimeout: 60_000, silence: 60_000 };

/** A client that has sent this much to a server with one short timeout. */
async function clientOf(timeouts: Partial<typeof PATIENT>, listener: RequestListener, sent: string) {
  const server = await listen('127.0.0.1', 0, { ...PATIENT, connectionsCheckingInterval: 20, ...timeouts });
  server.serve(listener);
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
  onTestFinished(() => {
    socket.destroy();
    return server.close();
  });
  socket.write(sent);
  return socket;
}

const readsBody: RequestListener = (request, response) => request.resume().on('end', () => response.end());

test.each([
  ['headers', { headersTimeout: 100 }, 'GET / HTTP/1.1\r\nHost: a\r\n'],
  [
    'body',
    { headersTimeout: 100, requestTimeout: 100 },
    'PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nhalf',
  ],
])('a client that never finishes its %s gets 408 and is let go', async (_part, timeouts, sent) => {
  const socket = await clientOf(timeouts, readsBody, sent);
  expect((await socket.toArray()).join('')).toMatch(/^HTTP\/1.1 408/);
});

test('a client that stops reading its reply is let go', async () => {
  const events = new EventTarget();
  const endless: RequestListener = (_request, response) => {
    const write = () => response.write(Buffer.alloc(1024 * 1024));
    response.on('drain', write).on('close', () => events.dispatchEvent(new Event('let go')));
    write();
  };
  const socket = await clientOf({ silence: 200 }, endless, 'GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  await once(events, 'let go');
  expect(socket.destroyed).toBe(false);
});
