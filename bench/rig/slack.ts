import { type FakeSlackOptions, startFakeSlack } from '../../test/fakes/slack/index.ts';
import { type BotOptions, startBot } from './bot.ts';
import type { Rig } from './rig.ts';
import type { Target } from './target.ts';

/** A bot that real Bolt connects to the tests' Slack, by signed HTTP requests. `admin` is there. */
export async function startWithSlack(
  rig: Rig,
  target: Target,
  options: FakeSlackOptions & Pick<BotOptions, 'mongod'>,
) {
  const slack = await startFakeSlack(options);
  rig.defer(slack.close);
  const env = {
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_SIGNING_SECRET: slack.signingSecret,
    SLACK_API_URL: slack.apiUrl,
  };
  const bot = await startBot(rig, target, { env, mongod: options.mongod });
  slack.deliverTo(`${bot.url}/slack/events`);
  return { bot, slack, admin: slack.addPerson('admin') };
}
