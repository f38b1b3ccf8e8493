import { once } from 'node:events';
import type { Server } from 'node:http';

/** It closes no idle connection: a client that reused one just then would get a reset that no test asked for. */
export async function listenOnLoopback(server: Server) {
  server.keepAliveTimeout = 0;
  // Past the default backlog of 511, the system drops the connections of a burst, and they come seconds late.
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
}
