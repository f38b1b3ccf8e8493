import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { checkSlack } from '../../../src/chat/slack/doctor.ts';
import { slackManifest } from '../../../src/chat/slack/manifest.ts';
import { translate } from '../../../src/text/translate.ts';
import { startFakeSlack } from '../../fakes/slack/index.ts';
import { card, scopes } from './harness.ts';

test('the manifest on disk is the one for Socket Mode', () => {
  expect(JSON.parse(readFileSync('manifests/slack.json', 'utf8'))).toEqual(
    slackManifest({ socketMode: true }),
  );
});

test('over HTTP, commands, events, presses and searches all go to the public address', () => {
  const manifest = JSON.stringify(slackManifest({ socketMode: false, publicUrl: 'https://runbook.test' }));
  expect(manifest.split('"https://runbook.test/slack/events"')).toHaveLength(5);
  expect(() => slackManifest({ socketMode: false })).toThrow('RUNBOOK_PUBLIC_URL');
});

test('the guide explains exactly the scopes that are asked for', () => {
  const firstCells = readFileSync('docs/slack.md', 'utf8')
    .match(/^\| `[^|]+/gm)!
    .join('');
  expect(firstCells.match(/(?<=`)[a-z_:.]+(?=`)/g)!.sort()).toEqual(scopes);
});

async function doctor(granted = scopes) {
  const slack = await startFakeSlack({ scopes: granted });
  onTestFinished(slack.close);
  const { botToken, appToken, apiUrl } = slack;
  const check = async (settings = {}, sample = card('Sample')) =>
    (await checkSlack({ botToken, appToken, apiUrl, ...settings }, [sample])).map(({ ok, message }) =>
      ok ? 'ok' : translate(message, 'en'),
    );
  return { slack, check };
}

test('doctor passes a sound installation without posting or connecting', async () => {
  const { slack, check } = await doctor();
  expect(await check()).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect(slack.calls().map(({ method }) => method)).toEqual([
    'auth.test',
    'apps.connections.open',
    'blocks.validate',
  ]);
  expect(slack.openSockets()).toBe(0);
});

test('doctor names what to mend', async () => {
  const { slack, check } = await doctor(scopes.filter((scope) => scope !== 'files:write'));
  const broken = card('Broken', { type: 'buttons', buttons: [{ label: 'Open', url: 'nowhere' }] });
  expect(await check({ appToken: 'xapp-wrong' }, broken)).toEqual([
    'ok',
    expect.stringContaining('lacks files:write'),
    expect.stringContaining('SLACK_APP_TOKEN (invalid_auth)'),
    expect.stringContaining('"Broken" (invalid_blocks)'),
  ]);
  expect((await check({ botToken: 'xoxb-wrong' }))[0]).toContain('SLACK_BOT_TOKEN (invalid_auth)');
  slack.outage();
  expect((await check())[0]).toContain('did not answer');
});
