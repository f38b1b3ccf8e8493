import { expect, it } from 'vitest';
import { textOf, useRoom } from './room.ts';

const room = useRoom();
const viewer = room.person('viewer');

it('a run’s timeline comes as a Markdown file, to anyone who may see the run', async () => {
  const { number } = await room.runUntil('completed', [{ name: 'note', type: 'set', vars: { done: true } }]);
  expect(await viewer.say(`Timeline ＃${number}`)).toMatchObject({
    kind: 'file',
    name: `run-${number}-timeline.md`,
    text: expect.stringContaining('`note` · completed'),
  });
  expect(textOf(await viewer.say('timeline'))).toContain('Say which run');
  expect(textOf(await viewer.say('help'))).toContain('timeline [<run>]');
  expect(textOf(await room.person('stranger').say(`timeline ${number}`))).toContain('Ask an admin');
});
