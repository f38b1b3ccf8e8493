import { expect, test } from 'vitest';
import type { Card } from '../../src/views/card.ts';
import { textOf } from '../views/reading.ts';
import { ANN, BO, CHIE, createStage, newsOf } from './stage.ts';

const saying =
  (words: string) =>
  (locale): Card => ({
    summary: `${words} ${locale}`,
    tone: 'neutral',
    blocks: [{ type: 'text', spans: [words] }],
  });

async function announcing() {
  const stage = await createStage();
  stage.publish();
  async function announce(words: string, to, project = 'default') {
    await stage.delivery.announce({ key: 'offer', project, to, card: saying(words) });
    await stage.settled();
  }
  return { ...stage, announce };
}

test('an announcement is sent once, and announcing again updates every copy', async () => {
  const { slack, teams, announce, inboxOf, delivery } = await announcing();
  const channel = { service: 'slack', id: 'ops' } as const;
  const to = { channel, people: [CHIE, 'stranger@example.com'] };
  await announce('Run it?', to);
  await announce('Run it?', to);
  expect([slack.calls.length, teams.calls.length]).toEqual([2, 1]);

  await announce('Dismissed', {});
  expect([slack.in('ops'), slack.in(`@${CHIE}`), teams.messages].map(newsOf)).toEqual([
    ['Dismissed en'],
    ['Dismissed ja'],
    ['Dismissed ja'],
  ]);
  expect(await inboxOf(CHIE)).toMatchObject([{ kind: 'announcement', words: { ja: { text: 'Dismissed' } } }]);
  expect(await delivery.runOfThread(channel, slack.in('ops')[0].id)).toBeUndefined();
});

test("one project's key is not another's", async () => {
  const { slack, announce } = await announcing();
  await announce('Ours', { people: [ANN] });
  await announce('Theirs', { people: [BO] }, 'other');
  expect(newsOf(slack.messages)).toEqual(['Ours en', 'Theirs en']);
});

test.each([
  [['slack'], 0],
  [['slack', 'teams'], 1],
])('with its channel missing on %j, the admins get %i', async (services, count) => {
  const stage = await announcing();
  for (const service of services) stage[service].closed.add('#ops');
  await stage.announce('It could not start', { channelName: '#ops' });
  expect(await stage.inboxOf(CHIE)).toHaveLength(count);
  expect(stage.slack.in(`@${CHIE}`).map(({ card }) => textOf(card))).toEqual(
    Array(count).fill(expect.stringMatching(/#ops.*\nIt could not start/)),
  );
});
