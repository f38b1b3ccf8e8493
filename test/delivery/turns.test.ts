import { expect, test } from 'vitest';
import { inTurn, type Job } from '../../src/delivery/jobs.ts';

const update = (_id: string, kind: string, shownAt: number, owedAt: number) =>
  ({ urgent: false, message: { _id, subject: { kind }, posted: {}, shownAt, owedAt } }) as unknown as Job;
const JOBS = [update('request', 'wait', 0, 0), update('fresh', 'card', 2, 3), update('stale', 'card', 1, 4)];

test.each([
  ['the card that has gone longest unchanged is first', [], ['stale', 'fresh', 'request']],
  ['a card that has had its turn waits behind a resolved request', ['fresh'], ['stale', 'request', 'fresh']],
  ['a full round lets a resolved request in', [...'abcde'], ['request', 'stale', 'fresh']],
])('%s', (_, round, expected) => {
  expect(inTurn(JOBS, new Set(round)).map(({ message }) => message._id)).toEqual(expected);
});
