import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { WebClient } from '@slack/web-api';
import { ConnectorClient, TokenCredentials } from 'botframework-connector';
import { createTransport } from 'nodemailer';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { secretsIn } from '../../src/app/log.ts';
import { startApp } from '../../src/app.ts';
import { createLog } from '../../src/core/log.ts';
import { readSettings } from '../../src/settings.ts';
import { startHttpTarget } from '../fakes/http-target.ts';
import { apiClient, ok } from '../support/api-client.ts';
import { openTestDatabase, testDatabaseUri } from '../support/database.ts';

const SECRET = 'hunter2hunter2';

function capture(secrets: string[] = []) {
  const lines: any[] = [];
  return { lines, log: createLog('info', secrets, { write: (line) => void lines.push(JSON.parse(line)) }) };
}

/** A server that refuses, and sends a secret back in a header and in its body. */
async function refusing(path: string, status: number, body: unknown) {
  const target = await startHttpTarget();
  onTestFinished(target.close);
  target.on(path, { status, body, headers: { 'set-cookie': SECRET } });
  return target.origin;
}

const FAILURES: Record<string, () => Promise<unknown>> = {
  async Slack() {
    const slackApiUrl = await refusing('/chat.postMessage', 500, { echo: SECRET });
    const client = new WebClient(SECRET, {
      slackApiUrl,
      retryConfig: { retries: 0 },
      logLevel: 'error' as any,
    });
    return client.chat.postMessage({ channel: 'C1', text: SECRET });
  },
  async Teams() {
    const baseUri = await refusing('/v3/conversations/c/activities', 403, { echo: SECRET });
    const client = new ConnectorClient(new TokenCredentials(SECRET), { baseUri });
    return client.conversations.sendToConversation('c', { type: 'message', text: SECRET });
  },
  async AWS() {
    const body = '<ErrorResponse><Error><Code>AccessDenied</Code><Message>No</Message>';
    const endpoint = await refusing('/', 403, `${body}<Token>${SECRET}</Token></Error></ErrorResponse>`);
    const credentials = { accessKeyId: 'id', secretAccessKey: SECRET, sessionToken: SECRET };
    return new STSClient({ endpoint, credentials, region: 'eu-west-1' }).send(new GetCallerIdentityCommand());
  },
  async MongoDB() {
    const database = await openTestDatabase();
    onTestFinished(database.close);
    return database.connection.collection<any>('any').insertMany([{ _id: SECRET }, { _id: SECRET }]);
  },
  JSON: async () => JSON.parse(SECRET),
  URL: async () => new Request(`https://user:${SECRET}@127.0.0.1/?token=${SECRET}`),
};

test.each(Object.keys(FAILURES))('an error of %s is logged without what it carries', async (library) => {
  const { log, lines } = capture();
  await FAILURES[library]!().catch((cause) => log.error({ err: new Error('Failed', { cause }) }));
  expect(lines[0].err.causes[0]).toMatchObject({ type: expect.stringMatching(/Error|Denied/) });
  expect(JSON.stringify(lines)).not.toContain('hunter2');
});

test("a password from the settings is hidden though a mail server's reply quotes it", async () => {
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth: ({ password }, _session, done) => done(new Error(`${password} is wrong`)),
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const SMTP_URL = `smtp://me:${SECRET}%22@127.0.0.1:${(server.server.address() as any).port}`;
  const { log, lines } = capture(secretsIn(readSettings({ SMTP_URL, SMTP_FROM: 'bot@example.com' })));
  await createTransport(SMTP_URL)
    .verify()
    .catch((err) => log.warn({ err }));
  expect(lines[0].err).toMatchObject({ code: 'EAUTH', message: 'Invalid login: 535 [hidden] is wrong' });
});

test.each(['xoxb-1-abc', `rb_${'a'.repeat(64)}`, 'eyJhbGciOiJub25l.e30.abc'])(
  '%s is hidden in any text',
  (token) => {
    const { log, lines } = capture();
    log.warn(`Refused\n"${token}"`);
    expect(lines[0].msg).toBe('Refused\n"[hidden]"');
  },
);

test('a run has a line when it starts, waits and ends, without its inputs', async () => {
  const { log, lines } = capture();
  const env = { MONGODB_URI: testDatabaseUri(), PORT: '0', RUNBOOK_SECRET_KEY: 'k'.repeat(32) };
  const app = await startApp(readSettings({ ...env, RUNBOOK_ADMINS: 'a@example.com' }), { log });
  onTestFinished(app.stop);
  const token = await app.services.operator.token('a@example.com', 'default');
  const api = apiClient(() => app.url, { authorization: `Bearer ${token}` });
  const steps = [{ name: 'check', type: 'assert', that: 'false', message: '{{ inputs.word }}' }];
  await ok(api.put('runbooks/one', { name: 'one', inputs: { word: { type: 'string' } }, steps }));
  await ok(api.put('runbooks/one/status', { status: 'active' }));
  const run = await api.start('one', { word: SECRET });
  await ok(api.act(run, 'cancel'));

  await expect
    .poll(() => lines.filter((line) => line.run === run.id))
    .toMatchObject([
      { msg: 'A run started', runbook: 'one', number: 1 },
      { msg: 'A run waits for a person', status: 'paused', step: 'check' },
      { msg: 'A run ended', status: 'cancelled' },
    ]);
  expect(JSON.stringify(lines)).not.toContain(SECRET);
});
