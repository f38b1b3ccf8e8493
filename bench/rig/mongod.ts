import { mongo } from 'mongoose';
import { findMongod } from '../../src/store/embedded/binary.ts';
import { freePort, startProgram } from './program.ts';
import type { Rig } from './rig.ts';

export type Mongod = Awaited<ReturnType<typeof startMongod>>;

/** A standalone with default settings, on TCP: to the bot, an outside database. */
export async function startMongod(rig: Rig) {
  const port = await freePort();
  const options = [`--dbpath=${rig.folder()}`, `--port=${port}`, '--bind_ip=127.0.0.1', '--nounixsocket'];
  const program = startProgram(rig, [await findMongod('en'), ...options]);
  const uri = `mongodb://127.0.0.1:${port}/runbook`;
  const client = new mongo.MongoClient(uri);
  rig.defer(() => client.close());
  await program.ready(() => client.connect());
  const db = client.db();
  rig.versions.MongoDB = (await db.admin().serverInfo()).version;

  return {
    uri,
    db,
    cpuMs: program.cpuMs,
    /** How many it has been sent. A batch is one. */
    commands: async (): Promise<number> => (await db.admin().serverStatus()).network.numRequests,
  };
}
