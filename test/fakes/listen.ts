import { once } from 'node:events';
import type { Server } from 'node:http';

/** It closes no idle connection: a client that reused one just then would get a reset that no test asked for. */
export async function listenOnLoopback(server: Server) {
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
}
