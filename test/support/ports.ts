import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below the range that the system hands out, so that no other test gets one while nothing listens on it. */
export async function freePorts(count: number) {
  const ports = new Set<number>();
  while (ports.size < count) {
    const port = randomInt(20_000, 32_000);
    const server = createServer().listen(port, '127.0.0.1');
    if (await once(server, 'listening').catch(() => false)) ports.add(port);
    await new Promise((resolve) => server.close(resolve));
  }
  return [...ports];
}
