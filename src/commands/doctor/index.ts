import { localUrl } from '../../api/server.ts';
import { checkTeams } from '../../chat/teams/doctor.ts';
import type { Finding } from '../../core/finding.ts';
import { checkMail } from '../../delivery/mail/doctor.ts';
import { readSettings, type Settings, type SlackSettings } from '../../settings.ts';
import { msg } from '../../text/message.ts';
import type { Locale } from '../../text/translate.ts';
import { EXIT, type ExitCode, Failure } from '../exit.ts';
import { type OutputOptions, print, printJson, say } from '../output.ts';
import { checkAws } from './aws.ts';
import { checkDatabase, type DatabaseReport } from './database.ts';
import { faultOf } from './fault.ts';

type Area = 'settings' | 'database' | 'slack' | 'teams' | 'aws' | 'mail';
/** An area that is not set up has no findings. */
type Check = [Area, Finding[] | Promise<Finding[]> | undefined];

const MARKS = { ok: '✓', fault: '✗', off: '-' };

export async function doctor({ json }: OutputOptions): Promise<ExitCode> {
  // Each is caught at once, as a later one may fail while an earlier one is awaited.
  const checks = startChecks().map(
    ([area, found]) => [area, Promise.resolve(found ?? []).catch((error) => [faultOf(error)])] as const,
  );
  const findings: { area: Area; status: keyof typeof MARKS; message: string }[] = [];
  for (const [area, pending] of checks) {
    const found = (await pending).map(({ ok, message }) => [ok ? 'ok' : 'fault', message] as const);
    for (const [status, message] of found.length > 0 ? found : [['off', msg('cli.notSetUp')] as const]) {
      findings.push({ area, status, message: say(message) });
      if (!json) print(`${MARKS[status]} ${say(msg(`cli.area_${area}`))}: ${say(message)}`);
    }
  }
  const ok = findings.every(({ status }) => status !== 'fault');
  if (json) printJson({ ok, findings });
  return ok ? EXIT.ok : EXIT.failed;
}

function startChecks(): Check[] {
  let settings: Settings;
  try {
    settings = readSettings(process.env);
  } catch (error) {
    return [['settings', [faultOf(error)]]];
  }
  const { slack, teams, locale, publicUrl = localUrl(settings.host, settings.port) } = settings;
  const database = checkDatabase(settings).catch((error): DatabaseReport => {
    // The database is closed by now, and the other checks leave nothing behind.
    if (error instanceof Failure && error.exitCode === EXIT.interrupted) process.exit(EXIT.interrupted);
    return { findings: [faultOf(error)], awsConnections: [] };
  });
  return [
    ['settings', [{ ok: true, message: msg('cli.settingsOk', { url: publicUrl }) }]],
    ['database', database.then(({ findings }) => findings)],
    ['slack', slack && checkSlackWithCards(slack, publicUrl, locale)],
    ['teams', teams && checkTeams(teams, publicUrl)],
    ['aws', database.then(({ awsConnections }) => checkAws(awsConnections))],
    ['mail', settings.mail && checkMail(settings)],
  ];
}

/** Slack's client and the engine that makes the cards are loaded only where Slack is set up. */
async function checkSlackWithCards(
  slack: SlackSettings,
  publicUrl: string,
  locale: Locale,
): Promise<Finding[]> {
  const [{ checkSlack }, { sampleCards }] = await Promise.all([
    import('../../chat/slack/doctor.ts'),
    import('./sample-cards.ts'),
  ]);
  return checkSlack(slack, sampleCards(publicUrl, locale));
}
