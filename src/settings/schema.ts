import { isIP } from 'node:net';
import { z } from 'zod';
import { classifyAddress } from '../core/ip-address.ts';
import { MIN_SECRET_KEY_LENGTH } from '../store/secret-key.ts';
import { msg } from '../text/message.ts';
import { LOCALES, localeOf } from '../text/translate.ts';
import { duration, listOf, oneOf, rule, wholeNumber } from './rules.ts';
import { LOG_LEVELS } from './types.ts';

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

export const schema = z.object({
  MONGODB_URI: rule(text.regex(/^mongodb(\+srv)?:\/\/./), msg('settings.notMongodbUri')).optional(),
  HOST: rule(z.union([z.ipv6(), z.hostname()]), msg('settings.notHost')).default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(3000),
  RUNBOOK_DATA_DIR: rule(text.regex(/^[^~]/), msg('settings.tilde')).default('.runbook'),
  RUNBOOK_PUBLIC_URL: baseUrl.optional(),
  RUNBOOK_ADMINS: listOf(
    rule(
      text.toLowerCase().regex(/^[^@<>"“”]+@[\p{L}\p{N}._-]*[\p{L}\p{N}]$/u),
      msg('settings.notEmailAddress'),
    ),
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
export type Values = z.output<typeof schema>;

/** The command line reads the last two. */
export const SETTING_NAMES = [...Object.keys(schema.shape), 'RUNBOOK_URL', 'RUNBOOK_TOKEN'];

/** `hostname` comes from `URL`, which has already undone decimal, octal and hexadecimal spellings. */
function isMetadataHost(hostname: string): boolean {
  const address = hostname.replace(/^\[|\]$/g, '');
  return isIP(address) ? classifyAddress(address) === 'forbidden' : METADATA_NAME.test(hostname);
}
