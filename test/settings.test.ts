import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse } from 'dotenv';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../src/core/refusal.ts';
import { loadEnvFile } from '../src/settings/env-file.ts';
import { SETTING_NAMES } from '../src/settings/schema.ts';
import { readSettings } from '../src/settings.ts';
import { translate } from '../src/text/translate.ts';

function refusalOf(env): Refusal {
  try {
    readSettings(env);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  throw new Error('The settings were accepted.');
}

describe('settings', () => {
  test('the defaults listen on loopback and use the embedded database', () => {
    expect(readSettings({})).toEqual({
      dataDir: resolve('.runbook'),
      host: '127.0.0.1',
      port: 3000,
      proxies: 0,
      admins: [],
      httpAllow: [],
      pauseExpirySeconds: 86_400,
      retentionDays: 90,
      maxCommandTimeoutSeconds: 300,
      locale: 'en',
      logLevel: 'warn',
    });
  });

  test('empty values, and the example file, mean the defaults', () => {
    const blank = Object.fromEntries(SETTING_NAMES.map((name) => [name, ' ']));
    expect(readSettings(blank)).toEqual(readSettings({}));
    expect(readSettings(parse(readFileSync('.env.example')))).toEqual(readSettings({}));
  });

  test.each(SETTING_NAMES)('%s is in the manual', (name) => {
    expect(readFileSync('docs/settings.md', 'utf8')).toContain(`\`${name}\``);
  });

  test.each([
    ['bot@example.com', ''],
    ['Runbook <bot@example.com>', 'Runbook'],
    ['"運用, Ops" <bot@example.com>', '運用, Ops'],
  ])('mail can come from %s', (SMTP_FROM, name) => {
    const url = 'smtps://me@example.com:p%2Fw@mail.example.com:465?name=bot';
    const { mail } = readSettings({ SMTP_URL: url, SMTP_FROM });
    expect(mail).toEqual({ url, from: { name, address: 'bot@example.com' } });
  });

  test.each([
    [{ SMTP_URL: 'smtp://mail.example.com' }, 'Set SMTP_FROM too'],
    [{ SMTP_URL: 'mail.example.com:587' }, 'SMTP_URL is not'],
    [{ SMTP_URL: 'smtp://bot:12/34@mail.example.com' }, 'percent-encode'],
    [{ SMTP_FROM: 'a@example.com, b@example.com' }, 'SMTP_FROM is not one sender'],
  ])('mail set up as %j is refused', (env, words) => {
    expect(translate(refusalOf(env).reason, 'en')).toContain(words);
  });

  test('values are read as people type them', () => {
    const settings = readSettings({
      HOST: '::',
      PORT: ' 0 ',
      RUNBOOK_PUBLIC_URL: 'HTTPS://Bot.Example.com/ops/',
      RUNBOOK_ADMINS: 'A@Example.com, b@example.com；a@example.com,',
      RUNBOOK_HTTP_ALLOW: 'HTTP://Intranet:80/, http://127.0.0.1:8080 https://[::1]',
      RUNBOOK_PAUSE_EXPIRY: '1h 30m',
      RUNBOOK_LOCALE: 'ja_JP.UTF-8',
      RUNBOOK_LOG_LEVEL: 'INFO',
    });
    expect(settings).toMatchObject({
      host: '::',
      port: 0,
      publicUrl: 'https://bot.example.com/ops',
      admins: ['a@example.com', 'b@example.com'],
      httpAllow: ['http://intranet', 'http://127.0.0.1:8080', 'https://[::1]'],
      pauseExpirySeconds: 5400,
      locale: 'ja',
      logLevel: 'info',
    });
  });

  test.each([
    ['MONGODB_URI', 'postgres://me:hunter2@db/x'],
    ['HOST', 'localhost:3000'],
    ['PORT', '65536'],
    ['PORT', '0x50'],
    ['RUNBOOK_DATA_DIR', '~/data'],
    ['RUNBOOK_PUBLIC_URL', 'bot.example.com'],
    ['RUNBOOK_PUBLIC_URL', 'https://me:hunter2@example.com'],
    ['RUNBOOK_ADMINS', 'a@example.com, hunter2'],
    ['RUNBOOK_ADMINS', 'a@example.com.'],
    ['RUNBOOK_ADMINS', '“a@example.com”'],
    ['RUNBOOK_DATA_DIR', '$HOME/data'],
    ['MONGODB_URI', 'mongodb://hunter2:${PASSWORD}@db'],
    ['RUNBOOK_PROXIES', 'true'],
    ['RUNBOOK_SECRET_KEY', '$(cat /run/secrets/the-key-of-hunter2)'],
    ['RUNBOOK_OLD_SECRET_KEY', `"${'hunter2'.repeat(5)}"`],
    ['SLACK_API_URL', 'slack.example.com'],
    ['RUNBOOK_SECRET_KEY', 'hunter2'],
    ['RUNBOOK_HTTP_ALLOW', 'http://me:hunter2@intranet'],
    ['RUNBOOK_HTTP_ALLOW', 'http://intranet/only/this'],
    ['RUNBOOK_HTTP_ALLOW', 'http://*.internal'],
    ['RUNBOOK_HTTP_ALLOW', 'intranet:8080'],
    ['RUNBOOK_PAUSE_EXPIRY', 'soon'],
    ['RUNBOOK_RETENTION_DAYS', '0'],
    ['RUNBOOK_MAX_COMMAND_TIMEOUT', '49h'],
    ['RUNBOOK_LOCALE', 'fr'],
    ['RUNBOOK_LOG_LEVEL', 'loud'],
    ['SLACK_BOT_TOKEN', 'xapp-hunter2'],
    ['SLACK_APP_TOKEN', 'xoxb-hunter2'],
  ])('%s=%s is refused in one line that names it and keeps the value to itself', (name, value) => {
    for (const locale of ['en', 'ja'] as const) {
      const line = translate(refusalOf({ [name]: value }).reason, locale);
      expect(line).toContain(name);
      expect(line).not.toMatch(/hunter2|\n|%\{/);
    }
  });

  test.each([
    '169.254.169.254',
    '169.254.170.2:8080',
    '2852039166',
    '0xa9.0xfe.0xa9.0xfe',
    '0251.0376.0251.0376',
    '169.254.169.254.',
    '１６９.２５４.１６９.２５４',
    '[::ffff:169.254.169.254]',
    '[::a9fe:a9fe]',
    '[64:ff9b::a9fe:a9fe]',
    '[2002:a9fe:a9fe::]',
    '[FE80::1]',
    '[fd00:ec2::254]',
    '100.100.100.200',
    'Metadata.Google.Internal.',
    'instance-data',
  ])('%s can never be allowed', (host) => {
    expect(refusalOf({ RUNBOOK_HTTP_ALLOW: `http://intranet,http://${host}` }).message).toMatch(
      /^Entry 2 of RUNBOOK_HTTP_ALLOW is a link-local or cloud metadata address/,
    );
  });

  test.each([
    [{ SLACK_BOT_TOKEN: 'xoxb-1' }, 'Also set SLACK_APP_TOKEN (Socket Mode) or SLACK_SIGNING_SECRET'],
    [{ SLACK_SIGNING_SECRET: 's' }, 'Set SLACK_BOT_TOKEN too'],
    [{ TEAMS_APP_PASSWORD: 'p' }, 'Set TEAMS_APP_ID and TEAMS_TENANT_ID too'],
    [{ RUNBOOK_ADMIN: 'a@example.com' }, 'Did you mean "RUNBOOK_ADMINS"?'],
    [{ RUNBOOK_DATADIR: 'data' }, 'Did you mean "RUNBOOK_DATA_DIR"?'],
    [{ MONGO_URL: 'mongodb://db' }, 'Did you mean "MONGODB_URI"?'],
    [{ RUNBOOK_MONGODB_URI: 'mongodb://db' }, 'Did you mean "MONGODB_URI"?'],
  ])('%o is told what is missing or meant', (env, mend) => {
    expect(refusalOf(env).message).toContain(mend);
  });

  test("the command line's names and those that Kubernetes sets are left alone", () => {
    const names = ['URL', 'TOKEN', 'PORT', 'SERVICE_HOST', 'BOT_PORT_3000_TCP'];
    const env = Object.fromEntries(names.map((name) => [`RUNBOOK_${name}`, 'x']));
    expect(readSettings(env)).toEqual(readSettings({}));
  });

  test('Slack uses Socket Mode when it has an app token, and HTTP otherwise', () => {
    const env = { SLACK_BOT_TOKEN: 'xoxb-1', SLACK_SIGNING_SECRET: 's' };
    expect(readSettings(env).slack).toEqual({ botToken: 'xoxb-1', signingSecret: 's' });
    expect(readSettings({ ...env, SLACK_APP_TOKEN: 'xapp-1' }).slack).toEqual({
      botToken: 'xoxb-1',
      appToken: 'xapp-1',
    });
  });

  test('Teams is on with all three of its settings', () => {
    const env = { TEAMS_APP_ID: 'a', TEAMS_APP_PASSWORD: 'p', TEAMS_TENANT_ID: 't' };
    expect(readSettings(env).teams).toEqual({ appId: 'a', appPassword: 'p', tenantId: 't' });
  });
});

describe('.env', () => {
  /** The environment after such a file is read. Throws what was lost. */
  function environmentWith(content: string | Buffer, real = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'runbook-env-'));
    const before = process.env;
    process.env = real;
    try {
      writeFileSync(join(folder, '.env'), content);
      const loss = loadEnvFile(folder);
      if (loss) throw new Refusal('invalid', loss);
      return process.env;
    } finally {
      process.env = before;
      rmSync(folder, { recursive: true });
    }
  }

  test('as Windows saves it, it reaches process.env, and the real environment wins', () => {
    const lines = [
      '\uFEFFAWS_REGION=eu-west-1 # Ireland',
      "export TEAMS_APP_PASSWORD = 'a#b' ",
      'PORT=2 # a#b',
    ];
    expect(environmentWith(lines.join('\r\n'), { PORT: '1' })).toEqual({
      AWS_REGION: 'eu-west-1',
      TEAMS_APP_PASSWORD: 'a#b',
      PORT: '1',
    });
  });

  test("the example, other programs' lines and names alone pass", () => {
    const others = '# 設定\n# PORT is below\nport 80\nCOLOR=#fff\nHOST.NAME=a\nRUNBOOK_TOKEN\n';
    expect(environmentWith(others + readFileSync('.env.example', 'utf8')).PORT).toBe('3000');
  });

  test('a faulty line passes where the real environment overrules it', () => {
    expect(environmentWith('PORT=2#dev', { PORT: '1' })).toEqual({ PORT: '1' });
  });

  test.each([
    [Buffer.from('\uFEFFMONGODB_URI=mongodb://hunter2\r\n', 'utf16le'), /Save it as UTF-8/],
    [Buffer.from('RUNBOOK_DATA_DIR=/srv/caf\xe9', 'latin1'), /Save it as UTF-8/],
    ['\nPORT＝1', /^Line 2 .* PORT=value/],
    ['set MONGODB_URI=mongodb://hunter2', /^Line 1 .* MONGODB_URI=value/],
    ['runbook_admins=a@example.com', /RUNBOOK_ADMINS=value/],
    ['TEAMS_APP_PASSWORD=hunter2#more', /cut TEAMS_APP_PASSWORD short/],
    ['TEAMS_APP_PASSWORD=#hunter2', /cut TEAMS_APP_PASSWORD short/],
  ])('a setting is never lost in silence: %#', (content, words) => {
    expect(() => environmentWith(content)).toThrow(words);
    expect(() => environmentWith(content)).not.toThrow(/hunter2/);
  });
});
