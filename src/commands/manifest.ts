import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { slackManifest } from '../chat/slack/manifest.ts';
import { teamsPackage } from '../chat/teams/manifest.ts';
import { Refusal } from '../core/refusal.ts';
import { readSettings, type Settings } from '../settings.ts';
import { msg } from '../text/message.ts';
import { print, printAside, printJson, say } from './output.ts';

export function printSlackManifest({ http }: { http?: boolean }): void {
  printJson(slackManifest({ ...installation(), socketMode: !http }));
}

export async function writeTeamsPackage({ out }: { out: string }): Promise<void> {
  const { publicUrl, locale } = installation();
  const appId = process.env.TEAMS_APP_ID?.trim();
  if (!appId || !publicUrl) throw new Refusal('invalid', msg('cli.teamsNeeds'));
  if (!z.guid().safeParse(appId).success) printAside(say(msg('cli.teamsIdNotGuid')));
  await writeFile(out, await teamsPackage({ appId, publicUrl, locale }));
  print(say(msg('cli.wrote', { file: out })));
}

/** A manifest comes before the tokens do, so settings that are only half there must not stop it. */
function installation(): Pick<Settings, 'publicUrl' | 'locale'> {
  const { RUNBOOK_PUBLIC_URL, RUNBOOK_LOCALE } = process.env;
  const { publicUrl, locale } = readSettings({ RUNBOOK_PUBLIC_URL, RUNBOOK_LOCALE });
  return { publicUrl, locale };
}
