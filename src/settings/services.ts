import { Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import type { Values } from './schema.ts';
import type { MailSettings, SlackSettings, TeamsSettings } from './types.ts';

// Each service is set up whole or not at all.

export function slackSettings(values: Values): SlackSettings | undefined {
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_API_URL: apiUrl } = values;
  const signingSecret = values.SLACK_SIGNING_SECRET;
  if (!(botToken || appToken || signingSecret)) return undefined;
  if (!botToken) throw new Refusal('invalid', msg('settings.slackNeedsBotToken'));
  if (appToken) return { botToken, apiUrl, appToken };
  if (signingSecret) return { botToken, apiUrl, signingSecret };
  throw new Refusal('invalid', msg('settings.slackNeedsWayIn'));
}

export function teamsSettings(values: Values): TeamsSettings | undefined {
  const { TEAMS_APP_ID: appId, TEAMS_APP_PASSWORD: appPassword, TEAMS_TENANT_ID: tenantId } = values;
  if (appId && appPassword && tenantId) return { appId, appPassword, tenantId };
  if (!(appId || appPassword || tenantId)) return undefined;
  const names = (['TEAMS_APP_ID', 'TEAMS_APP_PASSWORD', 'TEAMS_TENANT_ID'] as const).filter(
    (name) => !values[name],
  );
  throw new Refusal('invalid', msg('settings.teamsIncomplete', { names }));
}

export function mailSettings({ SMTP_URL: url, SMTP_FROM: from }: Values): MailSettings | undefined {
  if (!url) return undefined;
  if (!from) throw new Refusal('invalid', msg('settings.mailNeedsSender'));
  return { url, from };
}
