import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createLog } from '../../src/core/log.ts';
import { type Database, openDatabase } from '../../src/store/database.ts';
import { findMongod } from '../../src/store/embedded/binary.ts';
import { prepareFolders } from '../../src/store/embedded/folders.ts';
import { startServer } from '../commands/servers.ts';
import { scratchFolder } from './scratch.ts';

async function open(dataDir: string) {
  const database = await openDatabase({ dataDir }, createLog('silent'));
  onTestFinished(() => database.close());
  return database;
}

async function startBot(dataDir: string) {
  const bot = spawn(process.execPath, ['--import', 'tsx', 'test/store/embedded-user.ts', dataDir], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void bot.kill('SIGKILL'));
  await once(bot.stdout, 'data');
  return bot;
}

function program(folder: string, name: string, script: string) {
  writeFileSync(join(folder, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
}

const notes = (database: Database) => database.connection.collection('notes');
const mongodPid = (dataDir: string) => Number(readFileSync(join(dataDir, 'mongodb/mongod.lock'), 'utf8'));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('the embedded database', () => {
  test('listens only on a socket in a private folder, however long and odd the data path', async () => {
    const dataDir = join(scratchFolder(), 'My Data, 日本語 100%', 'x'.repeat(120));
    const { sockets, data } = await prepareFolders(dataDir);
    onTestFinished(() => rmSync(dirname(sockets), { recursive: true }));
    await open(dataDir);
    // Systems clean /tmp while a server runs.
    rmSync(dirname(sockets), { recursive: true });
    await open(dataDir);

    const log = readFileSync(join(data, 'mongod.log'), 'utf8').split('\n');
    const addresses = log.filter((line) => line.includes('"Listening on"'));
    expect(addresses).toEqual([expect.stringMatching(/"\.\/\w+\.sock"/)]);
    expect([sockets, data].map((folder) => statSync(folder).mode & 0o777)).toEqual([0o700, 0o700]);
  });

  test('is shared by those who start together, and stopped by the last to leave', async () => {
    const dataDir = scratchFolder();
    const [first, second, third] = await Promise.all([open(dataDir), open(dataDir), open(dataDir)]);
    const pid = mongodPid(dataDir);
    await notes(first).insertOne({ text: 'shared' });
    await first.close();
    expect(await notes(second).countDocuments()).toBe(1);
    expect(mongodPid(dataDir)).toBe(pid);

    await Promise.all([second.close(), third.close()]);
    expect(mongodPid(dataDir)).toBe(0);
  });

  test('serves one who comes just as the last one leaves', async () => {
    const dataDir = scratchFolder();
    const command = await open(dataDir);
    await notes(command).insertOne({ text: 'kept' });
    const [, bot] = await Promise.all([command.close(), open(dataDir)]);
    expect(await notes(bot).countDocuments()).toBe(1);
  });

  test('is adopted after the bot is killed, and stopped on a clean close', async () => {
    const dataDir = scratchFolder();
    const bot = await startBot(dataDir);
    const pid = mongodPid(dataDir);
    bot.kill('SIGKILL');
    await once(bot, 'exit');

    const next = await open(dataDir);
    expect(mongodPid(dataDir)).toBe(pid);
    await next.close();
    expect(mongodPid(dataDir)).toBe(0);
  });

  test('outlasts a short command and Ctrl-C, and keeps the last write', async () => {
    const dataDir = scratchFolder();
    const command = await open(dataDir);
    const bot = await startBot(dataDir);
    await command.close();
    // A terminal signals the whole process group.
    process.kill(-bot.pid!, 'SIGINT');
    expect(await once(bot, 'exit')).toEqual([0, null]);
    expect(mongodPid(dataDir)).toBe(0);
    expect(await notes(await open(dataDir)).countDocuments({ text: 'last words' })).toBe(1);
  });

  test('comes back with every acknowledged write after mongod is killed', async () => {
    const dataDir = scratchFolder();
    const database = await open(dataDir);
    for (let n = 0; n < 20; n++) await notes(database).insertOne({ n });
    const outage = new Promise((resolve) => database.connection.once('disconnected', resolve));
    process.kill(mongodPid(dataDir), 'SIGKILL');
    await outage;
    expect(await notes(database).countDocuments()).toBe(20);
  });

  test('a data folder that is a file is refused by name', async () => {
    const dataDir = join(scratchFolder(), 'file');
    writeFileSync(dataDir, '');
    await expect(open(dataDir)).rejects.toThrow(/^RUNBOOK_DATA_DIR can't be used/);
  });

  test('a mongod on PATH is preferred, and its failure points to its log', async () => {
    const folder = scratchFolder();
    program(folder, 'mongod', 'echo no room; exit 14');
    vi.stubEnv('PATH', folder);
    await expect(open(folder)).rejects.toThrow(/did not start \(exit 14\)\. See .*mongod\.log/);
    expect(readFileSync(join(folder, 'mongodb/mongod.log'), 'utf8')).toBe('no room\n');
  });
});

test('a broken install is never used, and installs that race agree on one', async () => {
  const folder = scratchFolder();
  vi.stubEnv('PATH', folder);
  vi.stubEnv('XDG_CACHE_HOME', folder);
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  vi.stubEnv('HOME', join(folder, 'no such home'));
  const install = 'touch "$HOME/environments" && mkdir -p "$4/bin" && echo "$@" > "$4/bin/mongod"';

  program(folder, 'micromamba', `${install}; echo disk full >&2; exit 1`);
  await expect(findMongod('en')).rejects.toThrow(/could not be installed \(.*disk full\)/);
  expect(existsSync(join(folder, 'runbook-bot/mongodb-8.0'))).toBe(false);
  expect(stderr).toHaveBeenCalledWith(expect.stringMatching(/^Installing MongoDB/));

  program(folder, 'micromamba', install);
  const [first, second] = await Promise.all([findMongod('en'), findMongod('en')]);
  expect(second).toBe(first);
  expect(readFileSync(first, 'utf8')).toContain('--override-channels --channel conda-forge mongodb=8.0');

  program(folder, 'micromamba', 'exit 1');
  expect(await findMongod('en')).toBe(first);
});

test("without conda, MongoDB's own download is taken, and nothing is printed to stdout", async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'release/bin'), { recursive: true });
  program(join(folder, 'release/bin'), 'mongod', 'echo downloaded');
  const archive = execFileSync('tar', ['-cz', '-C', folder, 'release']);
  const mirror = await startServer(({ url }, response) =>
    response.end(url?.endsWith('.md5') ? createHash('md5').update(archive).digest('hex') : archive),
  );
  // A folder of that name is no program.
  mkdirSync(join(folder, 'mongod'));
  vi.stubEnv('PATH', folder);
  vi.stubEnv('XDG_CACHE_HOME', folder);
  vi.stubEnv('MONGOMS_DOWNLOAD_URL', `${mirror}/mongodb-linux-x86_64-debian12-8.0.23.tgz`);
  vi.stubEnv('MONGOMS_USE_HTTP', 'true');
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const printers = [vi.spyOn(console, 'log'), vi.spyOn(process.stdout, 'write')];

  expect(execFileSync(await findMongod('en'), { encoding: 'utf8' })).toBe('downloaded\n');
  for (const printer of printers) expect(printer).not.toHaveBeenCalled();
});
