import { expect, test } from 'vitest';
import { admin, lead, start, viewer, worker } from './support.ts';

const asking = (fields = '') => start(`[{ name: q, type: ask, message: Which?, ${fields} }]`);

test('a question takes answers that fit its fields, whose choices may be templated', () => {
  const run = asking(`fields: { host: { type: choice, choices: "{{ ['a', 'b'] }}" }, n: { type: number } }`);
  expect(run.status).toBe('awaiting_input');
  expect(run.refused('answer', worker, { answers: { host: 'c', n: 1 } })).toMatch(/^invalid.*host/);
  run.act('answer', worker, { answers: { host: 'b', n: '2' } });
  expect(run.step('q').output).toEqual({ host: 'b', n: 2, by: 'worker@example.com' });
});

test('a question is for those it names, or else for whoever may run the runbook', () => {
  expect(asking().refused('answer', viewer)).toMatch(/^forbidden/);
  const named = asking('who: { members: [lead@example.com] }');
  expect(named.refused('answer', admin)).toMatch(/is for lead@example.com/);
  named.act('answer', lead);
  expect(named.status).toBe('completed');
});

test('only those it names may skip an open question, and anyone who may skip an expired one', () => {
  const named = () => asking('who: { members: [lead@example.com] }, expires_after: 1m');
  const [open, expired] = [named(), named()];
  expect(open.refused('skip', worker)).toMatch(/^forbidden.*is for lead@example.com/);
  open.act('skip', lead);
  expired.pass(60);
  expired.act('skip', worker);
  expect([open.status, expired.status]).toEqual(['completed', 'completed']);
});

test('choices that are not a list fail the step', () => {
  expect(asking('fields: { host: { type: choice, choices: "{{ 5 }}" } }').error('q')).toMatch(
    /must be a list/,
  );
});

test('an expired question pauses the run for good, and can be put again', () => {
  const run = asking('expires_after: 1m');
  run.pass(3 * 86_400);
  expect([run.status, run.error('q')]).toEqual(['paused', 'Nobody answered within 1 min.']);
  run.act('retry');
  expect(run.status).toBe('awaiting_input');
});
