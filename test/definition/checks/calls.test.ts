import { expect, test } from 'vitest';
import { approval, call, parsed, problems } from '../checking.ts';

const calling = (slug) => parsed({ steps: [call('a', slug)] });
const runbooks = {
  gated: parsed({ steps: [approval('a')] }),
  two: calling('gated'),
  three: calling('two'),
  four: calling('three'),
  back: calling('self'),
  scale: parsed({ inputs: { count: { type: 'number' }, note: { default: '' } } }),
};

test.each([
  [[call('a', 'three')]],
  [[call('a', 'scale', { inputs: { count: '{{ run.number }}' } })]],
  [{ finally: [call('a', 'gated', { mode: 'async' })] }],
  [{ on_attention: { after: '5m', call: 'gated' } }],
])('a sound call is accepted (%#)', (runbook) => {
  expect(problems(runbook, { runbooks })).toEqual([]);
});

test.each([
  [[call('a', 'scal')], 'Did you mean "scale"?'],
  [[call('a', 'four')], '4 levels deep (self → four → three → two → gated), and the limit is 3'],
  [[call('a', 'back')], 'circle: self → back → self'],
  [[call('a', 'scale')], 'Input "count" (number): A value is required.'],
  [[call('a', 'scale', { inputs: { count: 1, not: '' } })], 'Did you mean "note"?'],
  [[call('a', 'scale', { inputs: { count: 'many' } })], 'Expected a number'],
  [{ finally: [call('a', 'three')] }, 'finally never waits'],
  [{ on_attention: { after: '5m', call: 'scale' } }, 'passes no inputs'],
  [{ on_attention: { after: '5m', call: 'back' } }, 'circle'],
])('a call that could not run is a problem (%#)', (runbook, cause) => {
  expect(problems(runbook, { runbooks })).toEqual([expect.stringContaining(cause)]);
});

test('offline, only a call to itself is known to be wrong', () => {
  expect(problems([call('a', 'other'), call('b', 'self')])).toEqual([expect.stringContaining('self → self')]);
});
