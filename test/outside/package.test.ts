import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startHttpTarget } from '../fakes/http-target.ts';
import { apiClient, ok } from '../support/api-client.ts';

// Needs git and the npm registry. It installs what is committed.
const MINUTES = 60_000;
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(RUNBOOK_|SLACK_|TEAMS_|SMTP_|MONGODB_URI$|NODE_ENV$|NODE_PATH$|HOST$)/.test(name),
  ),
);
const run = (cwd: string, program: string, ...args: string[]) =>
  promisify(execFile)(program, args, { cwd, env });

let home: string;
let clone: string;
let tarball: string;
beforeAll(async () => {
  home = await mkdtemp(join(tmpdir(), 'runbook-package-'));
  clone = join(home, 'clone');
  await run(home, 'git', 'clone', resolve('.'), clone);
  await symlink(resolve('node_modules'), join(clone, 'node_modules'));
  const { stdout } = await run(clone, 'npm', 'pack', '--silent', '--pack-destination', home);
  tarball = join(home, stdout.trim().split('\n').at(-1)!);
}, 5 * MINUTES);
afterAll(() => rm(home, { recursive: true, force: true }));

/** npm obeys a package's shrinkwrap only if a registry says that it has one. */
async function fromRegistry() {
  const registry = await startHttpTarget();
  onTestFinished(registry.close);
  const name = '@local/runbook-bot';
  const manifest = JSON.parse(await readFile(join(clone, 'package.json'), 'utf8'));
  const version = {
    ...manifest,
    name,
    _hasShrinkwrap: true,
    dist: { tarball: `${registry.origin}/bot.tgz` },
  };
  registry.on('/@local%2frunbook-bot', { body: { name, versions: { [manifest.version]: version } } });
  registry.on('/bot.tgz', { body: await readFile(tarball) });
  return [`--@local:registry=${registry.origin}`, `runbook-bot@npm:${name}@${manifest.version}`];
}

test('packing leaves the checkout as it was', async () => {
  expect((await run(clone, 'git', 'status', '--short', ':!node_modules')).stdout).toBe('');
});

test.each([
  ['a tarball', async () => [tarball]],
  ['a registry', fromRegistry],
  ['a git URL', async () => [`git+file://${clone}`]],
])(
  'installed from %s, with no development tools, it serves the page and runs the example',
  async (_source, specOf) => {
    const folder = await mkdtemp(join(home, 'user-'));
    await writeFile(join(folder, 'package.json'), '{}');
    await run(
      folder,
      'npm',
      'install',
      '--engine-strict',
      '--no-audit',
      '--prefer-offline',
      ...(await specOf()),
    );
    const installed = join(folder, 'node_modules/runbook-bot');
    for (const file of ['runbook.schema.json', 'npm-shrinkwrap.json', 'manifests/slack.json', 'locales/ja'])
      expect(existsSync(join(installed, file)), file).toBe(true);
    for (const tool of ['vitest', 'typescript', 'react'])
      for (const root of [folder, installed])
        expect(existsSync(join(root, 'node_modules', tool)), tool).toBe(false);

    // Some modules are loaded only when a service is set up.
    const importAll = `for (const file of fs.readdirSync('dist', { recursive: true }))
      if (file.endsWith('.js') && !/^(web|cli)\\b/.test(file)) await import('./dist/' + file)`;
    await run(installed, process.execPath, '--input-type=module', '-e', importAll);

    const runbook = join(folder, 'node_modules/.bin/runbook');
    const server = spawn(runbook, ['serve'], {
      cwd: folder,
      env: { ...env, PORT: '0' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const ended = once(server, 'close');
    onTestFinished(async () => void (server.kill() && (await ended)));
    const [url] = /http:\/\/[\d.]+:\d+/.exec(String(await once(server.stdout, 'data')))!;
    const [script] = /\/assets\/[^"]+\.js/.exec(await (await fetch(url)).text())!;
    expect((await fetch(url + script)).status).toBe(200);

    const token = (await run(folder, runbook, 'token', 'admin@runbook.localhost')).stdout.trim();
    const api = apiClient(() => url, { authorization: `Bearer ${token}` });
    const started = await api.start('hello');
    await api.until(started, 'awaiting_approval');
    await ok(api.act(started, 'approve'));
    await api.until(started, 'completed');
    server.kill();
    expect(await ended).toEqual([0, null]);
  },
  10 * MINUTES,
);
