import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mongo } from 'mongoose';
import { findMongod } from '../../src/store/embedded/binary.ts';
import { freePorts } from '../support/ports.ts';
import { until } from './until.ts';

export type ReplicaSet = Awaited<ReturnType<typeof startReplicaSet>>;

const NAME = 'chaos';
const QUICK_ELECTIONS = { electionTimeoutMillis: 1500, heartbeatIntervalMillis: 300 };

/** Three mongods on loopback. They and their data go on `close`, or when this process exits. */
export async function startReplicaSet(settings: object = QUICK_ELECTIONS) {
  const mongod = await findMongod('en');
  const folder = mkdtempSync(join(tmpdir(), 'runbook-chaos-'));
  const members = (await freePorts(3)).map((port) => memberOn(port, mongod, join(folder, String(port))));
  function close() {
    for (const member of members) void member.kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }
  process.once('exit', close);

  const primary = () =>
    until('a primary', async () => {
      const running = members.filter((member) => member.isRunning());
      const roles = await Promise.all(running.map((member) => member.command({ hello: 1 })));
      return running[roles.findIndex(({ isWritablePrimary }) => isWritablePrimary)];
    });

  await Promise.all(members.map((member) => member.start()));
  const hosts = members.map(({ host }, _id) => ({ _id, host }));
  await members[0]!.command({ replSetInitiate: { _id: NAME, members: hosts, settings } });
  // Or the first election would wait for its timeout.
  await until('an election', () => members[0]!.command({ replSetStepUp: 1 }));
  await primary();

  return {
    uri: `mongodb://${members.map(({ host }) => host)}/runbook?replicaSet=${NAME}&heartbeatFrequencyMS=500`,
    members,
    primary,
    close,
    /** Forced, so that writes which no secondary has yet are rolled back. */
    stepDown: () =>
      until('a step-down', async () => (await primary()).command({ replSetStepDown: 2, force: true })),
  };
}

function memberOn(port: number, mongod: string, data: string) {
  const host = `127.0.0.1:${port}`;
  const client = new mongo.MongoClient(`mongodb://${host}`, {
    directConnection: true,
    serverSelectionTimeoutMS: 1000,
  });
  const command = (document: mongo.Document) => client.db('admin').command(document);
  let child: ChildProcess | undefined;
  mkdirSync(data);

  /** One that ends by itself is started again, as by a supervisor. */
  function launch() {
    const log = join(data, 'mongod.log');
    const place = [`--dbpath=${data}`, `--port=${port}`, '--bind_ip=127.0.0.1', '--nounixsocket'];
    const small = ['--wiredTigerCacheSizeGB=0.25', '--oplogSize=200'];
    const launched = spawn(mongod, [`--replSet=${NAME}`, `--logpath=${log}`, ...place, ...small], {
      stdio: 'ignore',
    });
    child = launched.once('exit', (code, signal) => {
      if (launched.killed) return;
      const reason = /^.*"s":"[FE]".*$/m.exec(readFileSync(log, 'utf8'))?.[0];
      console.warn(`The mongod on ${host} ended by itself (${code ?? signal}): ${reason}`);
      launch();
    });
  }

  return {
    host,
    command,
    isRunning: () => child?.killed === false,
    async start() {
      launch();
      await until(`mongod on ${host}`, () => client.connect().then(() => command({ ping: 1 })));
    },
    async kill() {
      if (child?.kill('SIGKILL')) await once(child, 'exit');
    },
  };
}
