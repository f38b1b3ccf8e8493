import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startHttpTarget } from '../fakes/http-target.ts';
import { apiClient, ok } from '../support/api-client.ts';
import { openCli } from '../support/cli.ts';
import { testDatabaseUri } from '../support/database.ts';

let cli: Awaited<ReturnType<typeof openCli>>;
beforeAll(async () => {
  cli = await openCli();
});
afterAll(() => cli.remove());

const outside = () => ({
  MONGODB_URI: testDatabaseUri(),
  RUNBOOK_SECRET_KEY: 'k'.repeat(32),
  RUNBOOK_ADMINS: 'ops@example.com',
  PORT: '0',
});

async function serve(env: Record<string, string>, lastLine: RegExp) {
  const server = cli.start(['serve'], env);
  await expect.poll(() => server.output.stdout + server.output.stderr).toMatch(lastLine);
  return { ...server, url: /http:\S+/.exec(server.output.stdout)![0] };
}

test('with no settings, it prints a link that leads to a runnable example, and stops on Ctrl-C', async () => {
  const { url, output, stop } = await serve({ PORT: '0' }, /\/login#\w+\n/);
  const { headers } = await apiClient(() => url, {}).post('/session', {
    token: /#(\w+)/.exec(output.stdout)![1],
  });
  const page = apiClient(() => url, { cookie: headers.getSetCookie()[0]!.split(';')[0]!, origin: url });
  const run = await page.start('hello', { disk_percent: 40 });
  expect((await page.until(run, 'completed')).ctx).toEqual({ excess: -40 });
  expect(output.stdout).toContain('runbook login admin@runbook.localhost');
  expect((await cli.call(['login', 'you@example.com'])).stderr).toContain(
    'an admin (admin@runbook.localhost)',
  );
  expect((await cli.run(['login', 'admin@runbook.localhost'])).stdout).toMatch(
    /^http:\/\/127.0.0.1:3000\/login#\w+\n$/,
  );
  expect(await stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
});

test('a token made before the first start works, and SIGTERM waits for a request in flight', async () => {
  const target = await startHttpTarget();
  onTestFinished(target.close);
  const env = { ...outside(), RUNBOOK_HTTP_ALLOW: target.origin };
  const { stdout, stderr } = await cli.run(['token', 'Ops@example.com'], env);
  expect(stderr).toContain('which no server has used');
  expect(stdout).toMatch(/^\w+\n$/);
  let server = await serve(env, /ready at \S+\n/);
  const api = apiClient(() => server.url, { authorization: `Bearer ${stdout.trim()}` });
  expect((await ok(api.get('audit'))).items[0]).toMatchObject({
    action: 'token.create',
    actor: { kind: 'operator' },
    surface: 'cli',
  });

  await ok(
    api.put('runbooks/slow', {
      name: 'Slow',
      steps: [{ name: 'send', type: 'http', method: 'POST', url: `${target.origin}/slow` }],
    }),
  );
  await ok(api.put('runbooks/slow/status', { status: 'active' }));
  const held = target.hold('/slow');
  const run = await api.start('slow');
  await held.arrived;
  const ended = server.stop();
  await expect.poll(() => fetch(`${server.url}/healthz`).catch(() => 'closed')).toBe('closed');
  held.release();
  expect(await ended).toEqual({
    code: 0,
    stdout: `Runbook is ready at ${server.url}\nFor a sign-in link at any time: runbook login ops@example.com\n`,
    stderr: '',
  });

  server = await serve(env, /ready at \S+\n/);
  await api.until(run, 'completed');
  expect(target.requests).toHaveLength(1);
  expect(await server.stop('SIGHUP')).toMatchObject({ code: 0 });
});

test.each([
  [['serve'], { PORT: 'eighty' }, 'PORT'],
  [['token', 'opps@example.com'], {}, 'Did you mean "ops@example.com"?'],
  [
    ['login', 'ops@example.com', '--project', 'nowhere'],
    { RUNBOOK_LOCALE: 'ja' },
    'プロジェクト「nowhere」はありません。',
  ],
])('%j with %j ends with one clear line', async (args, env, words) => {
  const used = outside();
  await cli.call(['token', 'ops@example.com'], used);
  const { code, stdout, stderr } = await cli.call(args, { ...used, ...env });
  expect([code, stdout, stderr.split('\n')]).toEqual([1, '', [expect.stringContaining(words), '']]);
});

test('a busy port ends the start with one clear line', async () => {
  const target = await startHttpTarget();
  onTestFinished(target.close);
  const { port } = new URL(target.origin);
  expect(await cli.run(['serve'], { ...outside(), PORT: port })).toEqual({
    code: 1,
    stdout: '',
    stderr: `Port ${port} on 127.0.0.1 is in use. Stop what is using it, or set PORT to another.\n`,
  });
});
