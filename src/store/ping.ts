import type { Database } from './database.ts';

const PATIENCE_MS = 2000;

export function isAnswering({ connection }: Database): Promise<boolean> {
  const ping = connection.getClient().db(connection.name).command({ ping: 1 }, { timeoutMS: PATIENCE_MS });
  return ping.then(
    () => true,
    () => false,
  );
}
