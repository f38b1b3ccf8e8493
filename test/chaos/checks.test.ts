import { expect, test } from 'vitest';
import type { Change } from '../../src/engine/changes.ts';
import { CHECKS, violationsIn } from './checks/index.ts';
import type { Evidence, RecordedRun } from './evidence.ts';

const BOB = { kind: 'person', id: 'bob@example.com' } as const;

const claim = (step: string): Change => ({
  type: 'request_claimed',
  ...{ step, sender: 'one', rehearsal: false, isPoll: false, preview: {} },
});
const write = (step: string, claimedAt: number) => ({
  mark: `first ${step} ${new Date(claimedAt).toISOString()}`,
  at: claimedAt + 1,
});

/** The entries are ten milliseconds apart. */
function runOf(id: string, number: number, startedAt: number, entries: Change[][]): RecordedRun {
  const name = { id, number };
  const header = { ...name, root: name, thread: name, startedBy: BOB, inputs: { order: id } };
  return {
    header: { ...header, lock: { key: 'db' }, channel: { service: 'slack' } } as any,
    row: { status: 'completed' },
    entries: entries.map((changes, index) => ({ seq: index + 1, at: startedAt + index * 10, changes })),
  };
}

/** An approved POST with an unknown outcome, retried by a person; a command; and the lock's next holder. */
function soundEvidence(): Evidence {
  const completed: Change = { type: 'status_changed', status: 'completed' };
  const first = runOf('first', 1, 0, [
    [
      { type: 'step_started', step: 'confirm' },
      { type: 'approval_requested', step: 'confirm' },
    ],
    [
      { type: 'acted', action: 'approve', by: BOB, surface: 'api', comment: 'press-0' },
      { type: 'approval_given', step: 'confirm', by: BOB.id },
      claim('deploy'),
    ],
    [{ type: 'step_ended', step: 'deploy', result: { status: 'failed', cause: 'unknown' } }],
    [{ type: 'acted', action: 'retry', by: BOB, surface: 'slack' }, claim('deploy')],
    [claim('restart')],
    [completed],
  ]);
  return {
    orders: [{ id: 'first', run: 'first' }, { id: 'never answered' }],
    presses: [{ id: 'press-0', root: 'first', action: 'approve', by: BOB.id, acknowledged: true }],
    writes: [write('deploy', 10), write('deploy', 30)],
    commands: ['i-0a', 'i-0b'].map((instance) => ({ comment: 'first.3', instance, at: 41 })),
    cards: [1, 2].map((number) => ({
      service: 'slack',
      number,
      text: 'Title\nCompleted',
      buttons: ['Logs'],
    })),
    replyKeys: ['one', 'another'],
    complaints: [],
    runs: [first, runOf('second', 2, 50, [[{ type: 'step_started', step: 'vacuum' }], [completed]])],
    audit: [
      ...['start', 'approve', 'retry'].map((action) => ({
        run: 'first',
        action: `run.${action}`,
        by: BOB.id,
      })),
      { run: 'second', action: 'run.start', by: BOB.id },
    ],
  };
}

const PLANTED: [kind: keyof typeof CHECKS, what: string, plant: (evidence: any) => unknown][] = [
  ['run lost', 'a run that the API named', ({ orders }) => orders.push({ id: 'third', run: 'third' })],
  ['run lost', 'a card with no run', ({ cards }) => cards.push({ ...cards[0], number: 3 })],
  ['started twice', 'two runs of one order', ({ runs }) => (runs[1].header.inputs.order = 'first')],
  ['act lost', 'an accepted press', ({ presses }) => presses.push({ ...presses[0], id: 'press-1' })],
  ['sent twice', 'a POST', ({ writes }) => writes.push(writes[0])],
  ['sent twice', 'a command', ({ commands }) => commands.push(commands[0])],
  ['sent without intent', 'a POST', ({ writes }) => writes.push(write('drain', 30))],
  ['sent without intent', 'a command', ({ commands }) => (commands[0].comment = 'first.4')],
  ['sent without intent', 'a command ahead of its entry', ({ commands }) => (commands[0].at = 39)],
  [
    'repeated in doubt',
    'a retry that nobody asked for',
    ({ runs, audit }) => [runs[0].entries[3].changes.shift(), audit.splice(2, 1)],
  ],
  ['past an approval', 'no approval', ({ runs }) => runs[0].entries[1].changes.splice(1, 1)],
  ['past an approval', 'one that nobody gave', ({ presses }) => (presses[0].action = 'reject')],
  [
    'past an approval',
    'one from before it was asked for again',
    ({ runs }) => runs[0].entries[2].changes.push({ type: 'approval_requested', step: 'confirm' }),
  ],
  [
    'stranded',
    'a run that never ends',
    ({ runs, cards }) => [runs[1].entries.pop(), Object.assign(cards[1], { text: 'Title\nRunning' })],
  ],
  ['stranded', 'a row behind its journal', ({ runs }) => (runs[1].row.status = 'running')],
  ['stranded', 'a missing entry', ({ runs }) => (runs[1].entries[1].seq = 3)],
  ['lock leaked', 'an ended holder', ({ runs }) => (runs[1].row.lock = 'db')],
  ['lock held twice', 'an early start', ({ runs }) => (runs[1].entries[0].at = 49)],
  ['unaudited', 'a missing row', ({ audit }) => audit.splice(1, 1)],
  ['unaudited', 'a row with no act', ({ audit }) => audit.push({ ...audit[0], action: 'run.cancel' })],
  ['wrong card', 'an old status', ({ cards }) => (cards[0].text = 'Title\nRunning')],
  ['wrong card', 'a button left over', ({ cards }) => cards[0].buttons.push('Approve')],
  ['wrong card', 'none at all', ({ cards }) => cards.pop()],
  ['doubled on Slack', 'a card', ({ cards }) => cards.push(cards[0])],
  ['doubled on Slack', 'a reply', ({ replyKeys }) => replyKeys.push('one')],
  ['complaint', 'a refused message', ({ complaints }) => complaints.push('too many blocks')],
];

test('sound evidence passes', () => {
  expect(violationsIn(soundEvidence())).toEqual([]);
});

test.each(PLANTED)('%s: %s', (kind, _what, plant) => {
  const evidence = soundEvidence();
  plant(evidence);
  expect(new Set(violationsIn(evidence).map((violation) => violation.kind))).toEqual(new Set([kind]));
});

test('every check has a planted violation', () => {
  expect(new Set(PLANTED.map(([kind]) => kind))).toEqual(new Set(Object.keys(CHECKS)));
});
