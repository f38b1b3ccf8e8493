import { expect, it } from 'vitest';
import { holdsBack, runsMentioned } from '../../../src/chat/words/doubts.ts';

it.each([
  'Not yet.',
  'no',
  'no, wait',
  'don’t',
  'later',
  'after the backup',
  'in 5 min',
  'しないで',
  'はまだ',
  '５分後に',
  '- not yet',
  '(not yet)',
  'it later',
  'this if CPU is fine',
  'looks ok but wait for the backup',
  'in ten minutes',
  'in 5 min please',
  'at 3pm',
  'hmm',
  '🤔',
  'is not an option',
  'won’t help',
  "didn't work",
  'failed',
  'failed again',
  'keeps failing',
  'needed',
  'only web-2',
  'once it is up',
  'would be dangerous',
  'seems risky',
  "button doesn't work",
  'は危険です',
  'しても無駄です',
  'したけどダメでした',
  'すべきか迷う',
])('holds back with %j', (comment) => {
  expect(holdsBack('retry', comment)).toBe(true);
});

it.each([
  'no errors seen',
  'not needed',
  'once more',
  'will fix later',
  'wait_ready is flaky',
  '5 min of errors is fine',
  '問題ない',
  'this is fine',
  'it failed on a timeout',
  'looks good',
  'should work now',
  'issue is fixed',
  'in 2 regions it is fine',
  'failed hosts',
  'failed step',
  'only the failed hosts',
  'once',
  'for now',
  'was a network blip',
  'made room on the disk',
  'makes sense',
  'はい',
  'してください',
])('goes ahead with %j', (comment) => {
  expect(holdsBack('retry', comment)).toBe(false);
});

it.each([
  'failed again',
  'keeps failing',
  'fails every time',
  'only a warning',
  'is already done',
  'has been done by hand',
  'did it by hand',
  "doesn't apply here",
  "can't reach the host",
  "don't need it",
])('takes %j for a reason to skip, but not to retry', (comment) => {
  expect(holdsBack('skip', comment)).toBe(false);
  expect(holdsBack('retry', comment)).toBe(true);
});

it.each(['run 43', 'run#43', 'looks good ＃４３', 'pay/43', '43 please', '実行 43', '43番'])(
  'finds the run in %j',
  (comment) => {
    expect(runsMentioned(comment)).toEqual([43]);
  },
);

it.each(['2 hosts are fine', 'web-43 is back', '2/3 are healthy', 'see PR #812', 'fixed in #1234'])(
  'finds no run in %j',
  (comment) => {
    expect(runsMentioned(comment)).toEqual([]);
  },
);
