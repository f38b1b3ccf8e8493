import { expect, test, vi } from 'vitest';
import { limitChat, PER_PERSON } from '../../src/chat/rate-limit.ts';

test('a person past the limit is told so and nothing is done, while others and their searches go on', async () => {
  const answer = vi.fn(async () => ({ kind: 'none' }));
  const inner: any = { say: answer, press: answer, search: async () => ['found'] };
  const chat = limitChat(inner, { clock: () => 0, locale: 'en', urlOf: () => '' });
  const speaker = (id: string) => ({ id, channel: { service: 'slack', id: 'C1' }, eventId: 'e' }) as const;

  for (let count = 0; count < PER_PERSON.burst; count++) await chat.say('status', speaker('U1'));
  expect(await chat.press('any', {}, speaker('U1'))).toMatchObject({
    card: { summary: expect.stringContaining('nothing was done') },
  });
  expect(answer).toHaveBeenCalledTimes(PER_PERSON.burst);
  expect(await chat.say('status', speaker('U2'))).toEqual({ kind: 'none' });
  expect(await chat.search('', speaker('U1'))).toEqual(['found']);
});
