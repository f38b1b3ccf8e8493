import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join, resolve } from 'node:path';
import { parse as parseDotenv } from 'dotenv';
import { z } from 'zod';
import { parseDuration } from './core/duration.ts';
import { classifyAddress } from './core/ip-address.ts';
import { Refusal } from './core/refusal.ts';
import { MIN_SECRET_KEY_LENGTH } from './store/secret-key.ts';
import { type Message, msg } from './text/message.ts';
import { nearest } from './text/nearest.ts';
import { LOCALES, type Locale, localeOf } from './text/translate.ts';

export type Environment = Record<string, string | undefined>;

export type SlackSettings = { botToken: string; apiUrl?: string } & (
  | { appToken: string; signingSecret?: undefined }
  | { signingSecret: string; appToken?: undefined }
);

export interface TeamsSettings {
  appId: string;
  appPassword: string;
  tenantId: string;
}

export interface MailSettings {
  /** It may hold a password. */
  url: string;
  from: { name: string; address: string };
}

export interface Settings {
  mongodbUri?: string;
  /** Absolute. */
  dataDir: string;
  host: string;
  port: number;
  /** Without a trailing slash. */
  publicUrl?: string;
  /** In lower case. */
  admins: string[];
  secretKey?: string;
  /** It opens stored secrets, and seals none. */
  oldSecretKey?: string;
  /** How many proxies stand in front, each adding to `X-Forwarded-For`. */
  proxies: number;
  /** Origins, as `URL.origin` spells them. */
  httpAllow: string[];
  pauseExpirySeconds: number;
  retentionDays: number;
  maxCommandTimeoutSeconds: number;
  locale: Locale;
  logLevel: (typeof LOG_LEVELS)[number];
  slack?: SlackSettings;
  teams?: TeamsSettings;
  mail?: MailSettings;
}

const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;
const HOUR = 3600;
const METADATA_NAME = /^(metadata(\.google\.internal|\.goog)?|instance-data(\..+\.internal)?)\.*$/;

const text = z.string();
const webUrl = z
  .url({ protocol: /^https?$/ })
  .transform((written) => new URL(written))
  .refine((url) => !(url.username || url.password || url.search || url.hash));
const origin = rule(
  webUrl.refine((url) => url.pathname === '/' && !/[*,]/.test(url.hostname)),
  msg('settings.notOrigin'),
).pipe(
  rule(
    z.instanceof(URL).refine((url) => !isMetadataHost(url.hostname)),
    msg('settings.metadataAddress'),
  ),
);
const baseUrl = rule(webUrl, msg('settings.notUrl')).transform((url) => url.origin + url.pathname);
const smtpUrl = z
  .url({ protocol: /^smtps?$/, hostname: /./ })
  .pipe(text.regex(/^\w+:\/\/[^/?#]+\/?(\?[^#@]*)?$/));
const sender = text
  .transform((written) => {
    const [, name = '', address = written] = /^"?([^<>"\r\n]*?)"?\s*<(.*)>$/.exec(written) ?? [];
    return { name, address };
  })
  .refine(({ address }) => /^[^\s@<>",;]+@[^\s@<>",;]+$/.test(address));
const secretKey = rule(
  text.min(MIN_SECRET_KEY_LENGTH),
  msg('settings.shortKey', { min: MIN_SECRET_KEY_LENGTH }),
);

const schema = z.object({
  MONGODB_URI: rule(text.regex(/^mongodb(\+srv)?:\/\/./), msg('settings.notMongodbUri')).optional(),
  HOST: rule(z.union([z.ipv6(), z.hostname()]), msg('settings.notHost')).default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(3000),
  RUNBOOK_DATA_DIR: rule(text.regex(/^[^~]/), msg('settings.tilde')).default('.runbook'),
  RUNBOOK_PUBLIC_URL: baseUrl.optional(),
  RUNBOOK_ADMINS: listOf(
    rule(text.toLowerCase().regex(/^[^@<>"]+@[^@<>"]+$/), msg('settings.notEmailAddress')),
  ),
  RUNBOOK_SECRET_KEY: secretKey.optional(),
  RUNBOOK_OLD_SECRET_KEY: secretKey.optional(),
  RUNBOOK_PROXIES: wholeNumber(0, 10).default(0),
  RUNBOOK_HTTP_ALLOW: listOf(origin.transform((url) => url.origin)),
  RUNBOOK_PAUSE_EXPIRY: duration(1, 365 * 24 * HOUR).default(24 * HOUR),
  RUNBOOK_RETENTION_DAYS: wholeNumber(1, 36_500).default(90),
  // Systems Manager runs no command for longer than 48 hours.
  RUNBOOK_MAX_COMMAND_TIMEOUT: duration(30, 48 * HOUR).default(300),
  RUNBOOK_LOCALE: oneOf(LOCALES, localeOf).default('en'),
  RUNBOOK_LOG_LEVEL: oneOf(LOG_LEVELS, (level) => level.toLowerCase()).default('warn'),
  SLACK_BOT_TOKEN: rule(text.regex(/^(?!xapp-|xoxp-)/), msg('settings.notBotToken')).optional(),
  SLACK_APP_TOKEN: rule(text.regex(/^(?!xox)/), msg('settings.notAppToken')).optional(),
  SLACK_SIGNING_SECRET: text.optional(),
  SLACK_API_URL: baseUrl.optional(),
  TEAMS_APP_ID: text.optional(),
  TEAMS_APP_PASSWORD: text.optional(),
  TEAMS_TENANT_ID: text.optional(),
  SMTP_URL: rule(smtpUrl, msg('settings.notSmtpUrl')).optional(),
  SMTP_FROM: rule(sender, msg('settings.notSender')).optional(),
});
type Values = z.output<typeof schema>;

/** The command line reads the last two. */
export const SETTING_NAMES = [...Object.keys(schema.shape), 'RUNBOOK_URL', 'RUNBOOK_TOKEN'];

/** Adds what `.env` sets to `process.env`, where the AWS SDK looks too. The real environment wins. */
export function readEnvironment(cwd: string): Environment {
  const path = join(cwd, '.env');
  try {
    for (const [name, value] of Object.entries(parseDotenv(readFileSync(path)))) {
      if (value) process.env[name] ??= value;
    }
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    // A folder of that name is usually a Python virtual environment.
    if (code !== 'ENOENT' && code !== 'EISDIR') throw refuse(msg('settings.unreadable', { path, code }));
  }
  return { ...process.env };
}

/** Refuses the first bad setting. No message repeats a value, as any of them may hold a secret. */
export function readSettings(env: Environment): Settings {
  const given = Object.entries(env).flatMap(([name, value]) =>
    value?.trim() ? [[name, value.trim()] as const] : [],
  );
  for (const [name] of given) refuseMisspelling(name);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (!parsed.success) throw refuse(describe(parsed.error));
  const values = parsed.data;
  return {
    mongodbUri: values.MONGODB_URI,
    dataDir: resolve(values.RUNBOOK_DATA_DIR),
    host: values.HOST,
    port: values.PORT,
    publicUrl: values.RUNBOOK_PUBLIC_URL?.replace(/\/+$/, ''),
    admins: values.RUNBOOK_ADMINS,
    secretKey: values.RUNBOOK_SECRET_KEY,
    oldSecretKey: values.RUNBOOK_OLD_SECRET_KEY,
    proxies: values.RUNBOOK_PROXIES,
    httpAllow: values.RUNBOOK_HTTP_ALLOW,
    pauseExpirySeconds: values.RUNBOOK_PAUSE_EXPIRY,
    retentionDays: values.RUNBOOK_RETENTION_DAYS,
    maxCommandTimeoutSeconds: values.RUNBOOK_MAX_COMMAND_TIMEOUT,
    locale: values.RUNBOOK_LOCALE,
    logLevel: values.RUNBOOK_LOG_LEVEL,
    slack: slackSettings(values),
    teams: teamsSettings(values),
    mail: mailSettings(values),
  };
}

function slackSettings(values: Values): SlackSettings | undefined {
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_API_URL: apiUrl } = values;
  const signingSecret = values.SLACK_SIGNING_SECRET;
  if (!(botToken || appToken || signingSecret)) return undefined;
  if (!botToken) throw refuse(msg('settings.slackNeedsBotToken'));
  if (appToken) return { botToken, apiUrl, appToken };
  if (signingSecret) return { botToken, apiUrl, signingSecret };
  throw refuse(msg('settings.slackNeedsWayIn'));
}

function teamsSettings(values: Values): TeamsSettings | undefined {
  const { TEAMS_APP_ID: appId, TEAMS_APP_PASSWORD: appPassword, TEAMS_TENANT_ID: tenantId } = values;
  if (appId && appPassword && tenantId) return { appId, appPassword, tenantId };
  if (!(appId || appPassword || tenantId)) return undefined;
  const names = (['TEAMS_APP_ID', 'TEAMS_APP_PASSWORD', 'TEAMS_TENANT_ID'] as const).filter(
    (name) => !values[name],
  );
  throw refuse(msg('settings.teamsIncomplete', { names }));
}

function mailSettings({ SMTP_URL: url, SMTP_FROM: from }: Values): MailSettings | undefined {
  if (!url) return undefined;
  if (!from) throw refuse(msg('settings.mailNeedsSender'));
  return { url, from };
}

/** Names that are far from ours pass: Kubernetes sets RUNBOOK_PORT and more for a service of that name. */
function refuseMisspelling(name: string): void {
  if (!name.startsWith('RUNBOOK_') || SETTING_NAMES.includes(name)) return;
  const stem = (full: string): string => full.replace(/^RUNBOOK_/, '');
  const candidates = SETTING_NAMES.filter((known) => known.includes('_'));
  const match = nearest(stem(name), candidates.map(stem));
  const suggestion = candidates.find((known) => stem(known) === match);
  if (suggestion) {
    throw refuse(msg('core.didYouMean', { problem: msg('settings.unknown', { name }), suggestion }));
  }
}

function refuse(reason: Message): Refusal {
  return new Refusal('invalid', reason);
}

function describe({ issues: [issue] }: z.ZodError): Message {
  if (issue?.code !== 'custom') throw new Error('A setting was checked without a rule.');
  const [name, index] = issue.path;
  const place = { name: String(name), problem: issue.params?.problem };
  return typeof index === 'number'
    ? msg('settings.badEntry', { ...place, position: index + 1 })
    : msg('settings.badValue', place);
}

/** Whatever `check` finds wrong, the operator reads `problem`. */
function rule<Value, Input>(check: z.ZodType<Value, Input>, problem: Message): z.ZodType<Value, Input> {
  return z.custom<Input>().transform((input, context) => {
    const result = check.safeParse(input);
    if (result.success) return result.data;
    context.issues.push({ code: 'custom', input, params: { problem } });
    return z.NEVER;
  });
}

function wholeNumber(min: number, max: number): z.ZodType<number> {
  const number = text.regex(/^\d+$/).transform(Number).pipe(z.number().min(min).max(max));
  return rule(number, msg('settings.notWholeNumber', { min, max }));
}

function duration(min: number, max: number): z.ZodType<number> {
  const seconds = text.transform((written) => parseDuration(written)).pipe(z.number().min(min).max(max));
  return rule(seconds, msg('settings.notDuration', { min, max }));
}

function oneOf<Choice extends string>(
  choices: readonly Choice[],
  normalise: (written: string) => string | undefined,
): z.ZodType<Choice> {
  return rule(text.transform(normalise).pipe(z.enum(choices)), msg('settings.notChoice', { choices }));
}

function listOf(entry: z.ZodType<string, string>): z.ZodType<string[]> {
  return text
    .default('')
    .transform((written): string[] => written.normalize('NFKC').match(/[^\s,;、]+/g) ?? [])
    .pipe(z.array(entry))
    .transform((entries) => [...new Set(entries)]);
}

/** `hostname` comes from `URL`, which has already undone decimal, octal and hexadecimal spellings. */
function isMetadataHost(hostname: string): boolean {
  const address = hostname.replace(/^\[|\]$/g, '');
  return isIP(address) ? classifyAddress(address) === 'forbidden' : METADATA_NAME.test(hostname);
}
