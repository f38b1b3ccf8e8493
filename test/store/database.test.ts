import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { mongo } from 'mongoose';
import { expect, inject, onTestFinished, test } from 'vitest';
import { findMongod } from '../../src/store/embedded/binary.ts';
import { openTestDatabase, testDatabaseUri } from '../support/database.ts';
import { scratchFolder } from './scratch.ts';

async function open(uri?: string) {
  const database = await openTestDatabase(uri);
  onTestFinished(() => database.close());
  return database;
}

/** A mongod with options that the embedded one lacks. Resolves to its host, as a URI spells it. */
async function startMongod(...options: string[]) {
  const folder = scratchFolder();
  const socket = `${folder}/m.sock`;
  const common = [`--dbpath=${folder}`, `--bind_ip=${socket}`, '--nounixsocket'];
  const mongod = spawn(await findMongod('en'), [...common, ...options]);
  onTestFinished(async () => {
    mongod.kill('SIGKILL');
    await once(mongod, 'exit');
  });
  let output = '';
  mongod.stdout.on('data', (chunk) => (output += chunk));
  await expect.poll(() => output).toContain('Waiting for connections');
  return { host: encodeURIComponent(socket), socket };
}

test('writes are journaled and reads go to the primary, whatever the URI asks for', async () => {
  const query = 'w=0&journal=false&readPreference=secondary&maxStalenessSeconds=90&monitorCommands=true';
  const { connection, durable } = await open(`${testDatabaseUri()}?${query}`);
  const sent: mongo.Document[] = [];
  connection.getClient().on('commandStarted', ({ command }) => sent.push(command));
  await connection.collection('notes').insertOne({});

  expect(durable).toEqual({ w: 1, journal: true });
  expect(sent[0]?.writeConcern).toEqual({ w: 1, j: true });
  expect(connection.getClient().readPreference.mode).toBe('primary');
});

test('a replica set gets majority writes', async () => {
  const { host, socket } = await startMongod('--replSet=rs');
  const uri = `mongodb://${host}/?directConnection=true`;
  const client = new mongo.MongoClient(uri);
  await client.db('admin').command({ replSetInitiate: { _id: 'rs', members: [{ _id: 0, host: socket }] } });
  const isPrimary = async () => (await client.db('admin').command({ hello: 1 })).isWritablePrimary;
  await expect.poll(isPrimary).toBe(true);
  await client.close();

  const { connection } = await open(`${uri}&w=1`);
  expect(connection.db?.writeConcern).toMatchObject({ w: 'majority', journal: true });
});

test('an undefined field is left out, not stored as null', async () => {
  const notes = (await open()).connection.collection('notes');
  await notes.insertOne({ text: undefined });
  expect(await notes.findOne({})).not.toHaveProperty('text');
});

test('a URI that names no database means "runbook"', async () => {
  expect((await open(`${inject('mongodbUri')}/?appName=a/b`)).connection.name).toBe('runbook');
});

test('a server that does not answer is refused in one line, without the password', async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const error = await open(`mongodb://me:hunter2@127.0.0.1:${port}`).catch((refusal) => refusal);
  expect(error.message).toMatch(/^The database at MONGODB_URI can't be reached .*$/);
  expect(error.message).not.toContain('hunter2');
});

test('wrong or missing credentials are refused in one line', async () => {
  const { host } = await startMongod('--auth');
  for (const user of ['', 'me:hunter2@']) {
    await expect(open(`mongodb://${user}${host}`)).rejects.toThrow(/^The database at MONGODB_URI refused/);
  }
});

test.each([
  'me:hun/ter2@localhost',
  'me:100%@localhost',
  'me:a@localhost/b@localhost',
  'localhost:port',
  'localhost/?colour=red',
])('mongodb://%s is refused as malformed', async (rest) => {
  await expect(open(`mongodb://${rest}`)).rejects.toThrow(/^MONGODB_URI is not a valid connection string/);
});

test('a database from a newer release is refused', async () => {
  const uri = testDatabaseUri();
  const format = (await open(uri)).connection.collection<{ _id: string }>('format');
  await format.updateOne({ _id: 'format' }, { $set: { version: 999 } }, { upsert: true });
  await expect(open(uri)).rejects.toThrow(/^A newer release .*format 999/);
});
