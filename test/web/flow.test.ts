import { expect, test } from 'vitest';
import { graphOf } from '../../src/web/common/flow/graph.ts';
import { layOut } from '../../src/web/common/flow/layout.ts';

const step = (name: string, type = 'http', more = {}): any => ({ name, type, ...more });

test('draws jumps, loops, parallel branches and clean-up as the run would take them', () => {
  const { edges } = graphOf({
    steps: [
      step('decide', 'branch', { cases: [{ when: 'ctx.fine', goto: 'end' }] }),
      step('each', 'for_each', { steps: [step('drain')], on_failure: { goto: 'decide' } }),
      step('both', 'parallel', { branches: ['a', 'b'].map((name) => ({ name, steps: [step(name)] })) }),
    ],
    finally: [step('tidy')],
  });
  expect(
    edges.map(({ from, to, text, kind }) => `${from}>${to} ${text ?? kind ?? ''}`.trim()).sort(),
  ).toEqual([
    ':finally>tidy',
    ':start>decide',
    'a>:finally',
    'b>:finally',
    'both>a a',
    'both>b b',
    'decide>:finally ctx.fine',
    'decide>each Otherwise',
    'drain>each Repeat',
    'each>both Done',
    'each>decide OnFailure',
    'each>drain',
    'tidy>:end',
  ]);
});

test('lays out a draft with odd names, a jump to itself and a jump to nowhere', () => {
  const steps = [
    step('__proto__', 'http', { on_failure: { goto: '__proto__' } }),
    step('constructor', 'http', { on_failure: { goto: 'missing' } }),
  ];
  const heights = layOut(graphOf({ steps })).nodes.map(({ y }) => y);
  expect(new Set(heights).size).toBe(4);
  expect(heights).toEqual(heights.toSorted((a, b) => a - b));
});
