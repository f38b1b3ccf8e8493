import { readFile } from 'node:fs/promises';
import { zipSync } from 'fflate';
import type { JsonObject } from '../../core/json.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { type Locale, translate } from '../../text/translate.ts';

const ICONS = { color: 'color.png', outline: 'outline.png' };
const ICON_FOLDER = new URL('../../../manifests/teams/', import.meta.url);
const SCOPES = ['team', 'groupChat', 'personal'];
/** The menu holds twelve at most. */
const COMMANDS = {
  run: 'teams.commandRun',
  test: 'teams.commandTest',
  status: 'teams.commandStatus',
  list: 'teams.commandList',
  show: 'teams.commandShow',
  logs: 'teams.commandLogs',
  history: 'teams.commandHistory',
  login: 'teams.commandLogin',
  whoami: 'teams.commandWhoami',
  help: 'teams.commandHelp',
} as const;

export interface Installation {
  appId: string;
  publicUrl: string;
  locale?: Locale;
}

function teamsManifest({ appId, publicUrl, locale = 'en' }: Installation): JsonObject {
  const text = (key: MessageKey): string => translate(msg(key), locale);
  const commands = Object.entries(COMMANDS).map(([title, key]) => ({ title, description: text(key) }));
  return {
    $schema: 'https://developer.microsoft.com/json-schemas/teams/v1.25/MicrosoftTeams.schema.json',
    manifestVersion: '1.25',
    version: '1.0.0',
    id: appId,
    name: { short: 'Runbook', full: 'Runbook bot' },
    description: { short: text('teams.appSummary'), full: text('teams.appDescription') },
    developer: {
      name: 'runbook-bot',
      websiteUrl: publicUrl,
      privacyUrl: publicUrl,
      termsOfUseUrl: publicUrl,
    },
    icons: ICONS,
    accentColor: '#1F4FD8',
    bots: [{ botId: appId, scopes: SCOPES, commandLists: [{ scopes: SCOPES, commands }] }],
    // Lets owners add the app to private and shared channels.
    supportsChannelFeatures: 'tier1',
    validDomains: [new URL(publicUrl).hostname],
  };
}

/** The zip file that an administrator uploads to Teams. */
export async function teamsPackage(installation: Installation): Promise<Uint8Array> {
  const icons = await Promise.all(
    Object.values(ICONS).map(async (name) => [name, await readFile(new URL(name, ICON_FOLDER))]),
  );
  const manifest = Buffer.from(JSON.stringify(teamsManifest(installation), null, 2));
  return zipSync({ 'manifest.json': manifest, ...Object.fromEntries(icons) });
}
