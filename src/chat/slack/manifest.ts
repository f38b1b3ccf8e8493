import type { JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { type Locale, translate } from '../../text/translate.ts';

export const EVENTS_PATH = '/slack/events';

/** docs/slack.md says what each is for. */
export const BOT_SCOPES = [
  'app_mentions:read',
  'channels:history',
  'channels:join',
  'channels:read',
  'chat:write',
  'commands',
  'files:write',
  'groups:history',
  'groups:read',
  'im:history',
  'im:write',
  'users:read',
  'users:read.email',
];

export interface ManifestOptions {
  /** Without a trailing slash. Socket Mode needs none. */
  publicUrl?: string;
  socketMode: boolean;
  locale?: Locale;
}

export function slackManifest({ publicUrl, socketMode, locale = 'en' }: ManifestOptions): JsonObject {
  if (!socketMode && !publicUrl) throw new Refusal('invalid', msg('slack.needsPublicUrl'));
  const text = (key: MessageKey): string => translate(msg(key), locale);
  const urlAs = (...fields: string[]): JsonObject =>
    socketMode ? {} : Object.fromEntries(fields.map((field) => [field, publicUrl + EVENTS_PATH]));
  return {
    display_information: { name: text('slack.appName'), description: text('slack.appDescription') },
    features: {
      app_home: { home_tab_enabled: true, messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      bot_user: { display_name: text('slack.appName'), always_online: true },
      slash_commands: [
        {
          command: '/runbook',
          description: text('slack.commandDescription'),
          usage_hint: text('slack.commandHint'),
          should_escape: true,
          ...urlAs('url'),
        },
      ],
    },
    oauth_config: { scopes: { bot: BOT_SCOPES } },
    settings: {
      event_subscriptions: {
        bot_events: [
          'app_home_opened',
          'app_mention',
          'channel_created',
          'channel_rename',
          'group_rename',
          'member_joined_channel',
          'message.im',
        ],
        ...urlAs('request_url'),
      },
      interactivity: { is_enabled: true, ...urlAs('request_url', 'message_menu_options_url') },
      socket_mode_enabled: socketMode,
      org_deploy_enabled: false,
      token_rotation_enabled: false,
    },
  };
}
