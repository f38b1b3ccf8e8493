import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startFakeTeams } from '../../test/fakes/teams/index.ts';
import { figure, median } from '../figure.ts';
import { sample } from '../measure.ts';
import { startBot } from '../rig/bot.ts';
import { openConsole } from '../rig/console.ts';
import { ROOT, type Scenario } from '../rig/rig.ts';
import { startWithSlack } from '../rig/slack.ts';
import { startTarget } from '../rig/target.ts';

const STARTS = { warmUp: 10, count: 50 };
const IDLE_MS = 25;
const WORDS = 'run one --live';

export const start: Scenario = async (rig) => {
  const target = await startTarget(rig);
  async function measure(surface: string, command: () => Promise<unknown>) {
    const times = await sample(STARTS, () => sleep(IDLE_MS).then(() => target.timeTo(1, command)));
    return figure(`From ${surface} to the first request, p50`, median(times), 'ms', { under: 25 });
  }

  // Commands come faster than a person could type, so the fakes' rate limits are off.
  const { bot, slack, admin } = await startWithSlack(rig, target, { rateLimits: false });
  await bot.addRunbook('one', target.steps(1));
  const [ops, type] = [slack.addChannel('ops'), await openConsole(rig, bot)];
  const figures = [
    await measure('a Slack command', () => admin.command(`/runbook ${WORDS}`, ops)),
    await measure('an API call', () => bot.start('one')),
    await measure('words in the console', () => type(WORDS)),
  ];

  const teams = await startFakeTeams({ rateLimits: false });
  rig.defer(teams.close);
  const teamsBot = await startBot(rig, target, {
    main: ['--import', import.meta.resolve('tsx'), join(ROOT, 'bench/rig/teams-main.ts'), teams.url],
    env: {
      TEAMS_APP_ID: teams.appId,
      TEAMS_APP_PASSWORD: teams.appPassword,
      TEAMS_TENANT_ID: teams.tenantId,
    },
  });
  teams.deliverTo(`${teamsBot.url}/api/messages`);
  await teamsBot.addRunbook('one', target.steps(1));
  const [channel, person] = [teams.addChannel('ops'), teams.addPerson('admin')];
  figures.push(await measure('a mention in Teams', () => person.mention(WORDS, { channel })));

  target.assertNoneExtra();
  return figures;
};
