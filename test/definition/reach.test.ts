import { expect, test } from 'vitest';
import { calleesOf, connectionsOf, reachOf } from '../../src/definition/reach.ts';
import { aws, call, command, forEach, parsed } from './checking.ts';

const definitions = {
  top: parsed({
    inputs: { env: { type: 'choice', choices: ['stage', 'prod'] } },
    steps: [forEach('each', { steps: [call('a', 'middle')] })],
    finally: [command('b', { connection: '{{ inputs.env }}' })],
    on_attention: { after: '5m', call: 'constructor' },
  }),
  middle: parsed({ steps: [aws('a', { connection: 'db' }), call('b', 'top')] }),
};

test('a runbook names its callees and every choice of connection', () => {
  expect(calleesOf(definitions.top)).toEqual(['constructor', 'middle']);
  expect(connectionsOf(definitions.top)).toEqual(['prod', 'stage']);
});

test('reach follows all calls, round a cycle and past a missing callee', () => {
  expect(reachOf('top', definitions)).toEqual({
    runbooks: ['constructor', 'middle'],
    connections: ['db', 'prod', 'stage'],
    aws: true,
  });
});
