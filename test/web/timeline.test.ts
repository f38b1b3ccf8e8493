import { expect, test } from 'vitest';
import { merge, threadsOf } from '../../src/web/pages/console/timeline.ts';

const message = (id: string, more = {}) => ({
  id,
  revision: 1,
  at: 0,
  inChannel: true,
  private: false,
  summary: id,
  ...more,
});
const outline = (messages, since?: string) =>
  threadsOf(merge(new Map(), messages), since).map(({ first, replies }) =>
    [first, ...replies].map(({ id }) => id).join(''),
  );

test('a late answer does not undo a newer change', () => {
  const known = merge(new Map(), [message('a', { revision: 2 })]);
  expect(merge(known, [message('a')])).toBe(known);
});

test('a broadcast shows in the channel too, unless that is right under its thread', () => {
  const broadcast = message('c', { thread: 'a' });
  expect(outline([broadcast, message('a')])).toEqual(['ac']);
  expect(outline([broadcast, message('b'), message('a')])).toEqual(['ac', 'b', 'c']);
});

test('a change to a message before the loaded pages leaves no gap in the channel', () => {
  expect(outline([message('a'), message('c'), message('d', { thread: 'a', inChannel: false })], 'c')).toEqual(
    ['c'],
  );
});

test('a private copy of a request is left out beside its thread, whichever came first', () => {
  const run = [message('b'), message('c', { thread: 'b', inChannel: false, summary: 'Approval needed' })];
  const copy = (id: string, at = 0) => message(id, { private: true, summary: 'Approval needed', at });
  expect(outline([copy('a'), ...run])).toEqual(['bc']);
  expect(outline([...run, copy('e')])).toEqual(['bc']);
  expect(outline([...run, message('d'), copy('e')])).toEqual(['bc', 'd', 'e']);
  expect(outline([...run, copy('e', 3_600_000)])).toEqual(['bc', 'e']);
});
