import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export type DatabaseProxy = Awaited<ReturnType<typeof startDatabaseProxy>>;

/** Stands between a bot and the tests' mongod, whose address is a Unix socket, and fails on demand. */
export async function startDatabaseProxy(mongodbUri: string) {
  const [, , host, name] = mongodbUri.split('/');
  const sockets = new Set<Socket>();
  let isDown = false;
  let trap: { texts: string[]; spring(): void } | undefined;

  const server = createServer({ noDelay: true }, (client) => {
    if (isDown) return void client.destroy();
    const upstream = connect(decodeURIComponent(host!));
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      sockets.add(socket);
      socket.on('error', () => other.destroy());
      socket.on('close', () => sockets.delete(socket) && other.destroy());
    }
    let spring: (() => void) | undefined;
    client.on('data', (bytes) => {
      if (trap?.texts.every((text) => bytes.includes(text))) [spring, trap] = [trap.spring, undefined];
      upstream.write(bytes);
    });
    upstream.on('data', (bytes) => {
      if (!spring) return void client.write(bytes);
      client.destroy();
      spring();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function cut() {
    isDown = true;
    for (const socket of sockets) socket.destroy();
  }

  return {
    uri: `mongodb://127.0.0.1:${(server.address() as AddressInfo).port}/${name}`,
    cut,
    mend() {
      isDown = false;
    },
    /** The next command with all these texts in it takes effect, but its connection drops before the reply. */
    loseReplyTo: (...texts: string[]) =>
      new Promise<void>((spring) => {
        trap = { texts, spring };
      }),
    async close() {
      cut();
      await once(server.close(), 'close');
    },
  };
}
