import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { AwsError, OWN_ACCOUNT, startFakeAws } from '../fakes/aws/index.ts';
import { startFakeSlack } from '../fakes/slack/index.ts';
import { ok } from '../support/api-client.ts';
import { startBot } from '../support/bot.ts';
import { type Cli, openCli } from '../support/cli.ts';

let cli: Cli;
beforeAll(async () => {
  cli = await openCli();
});
afterAll(() => cli.remove());

test('the manifests need only the address and the app id, as the other settings come later', async () => {
  const env = { RUNBOOK_PUBLIC_URL: 'https://runbook.example.com/', TEAMS_APP_ID: crypto.randomUUID() };
  const folder = await cli.folder();
  const slack = JSON.parse((await cli.call(['manifest', 'slack', '--http'], env)).stdout);
  expect(slack.settings.interactivity.request_url).toBe('https://runbook.example.com/slack/events');
  expect(await cli.run(['manifest', 'teams'], env, folder)).toMatchObject({ code: 0, stderr: '' });
  const zip = unzipSync(await readFile(join(folder, 'runbook-teams.zip')));
  expect(JSON.parse(strFromU8(zip['manifest.json']!)).id).toBe(env.TEAMS_APP_ID);
});

test('a Teams package that Teams would refuse comes with a warning', async () => {
  const env = { RUNBOOK_PUBLIC_URL: 'https://runbook.example.com', TEAMS_APP_ID: 'runbook-bot' };
  const { stderr } = await cli.call(['manifest', 'teams', '--out', join(await cli.folder(), 'a.zip')], env);
  expect(stderr).toContain('is not a GUID');
});

test('the doctor checks every part that is set up, and one fault hides no other finding', async () => {
  const [bot, slack, aws] = await Promise.all([startBot(), startFakeSlack(), startFakeAws()]);
  onTestFinished(async () => void (await Promise.all([bot.stop(), slack.close(), aws.close()])));
  aws.on('sts:AssumeRole', () => {
    throw new AwsError('AccessDenied', 'Not trusted', 403);
  });
  const role_arn = 'arn:aws:iam::222222222222:role/ops';
  await ok(bot.admin.put('connections/prod', { type: 'aws', region: 'eu-west-1', role_arn }));
  await ok(bot.admin.put('connections/pager', { type: 'http', base_url: 'https://example.com' }));

  const { code, findings } = await cli.json(['doctor'], {
    MONGODB_URI: bot.mongodbUri,
    RUNBOOK_SECRET_KEY: 'not the key that the server has used',
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    SLACK_API_URL: slack.apiUrl,
    AWS_ENDPOINT_URL: aws.url,
  });
  expect(code).toBe(1);
  expect(findings.map(({ area, status, message }: any) => `${area} ${status} ${message}`)).toEqual(
    [
      ...['settings ok', 'database ok', 'database fault .*RUNBOOK_SECRET_KEY'],
      ...['slack ok', 'slack ok', 'slack ok', 'slack ok .*8', 'teams off'],
      ...[`aws ok .*${OWN_ACCOUNT}`, 'aws fault .*default/prod.*Not trusted', 'mail off'],
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(slack.violations).toEqual([]);
});
