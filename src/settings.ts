import { resolve } from 'node:path';
import { Refusal } from './core/refusal.ts';
import { firstProblem } from './settings/rules.ts';
import { schema } from './settings/schema.ts';
import { mailSettings, slackSettings, teamsSettings } from './settings/services.ts';
import { slipIn } from './settings/slips.ts';
import type { Environment, Settings } from './settings/types.ts';

export type { Environment, MailSettings, Settings, SlackSettings, TeamsSettings } from './settings/types.ts';

/** Refuses the first bad setting. No message repeats a value, as any of them may hold a secret. */
export function readSettings(env: Environment): Settings {
  const given = Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
  const slip = slipIn(given);
  if (slip) throw new Refusal('invalid', slip);
  const parsed = schema.safeParse(given);
  if (!parsed.success) throw new Refusal('invalid', firstProblem(parsed.error));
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
