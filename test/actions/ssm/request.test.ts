import { expect, test } from 'vitest';
import { renderScript, renderSelection } from '../../../src/actions/ssm/request.ts';
import { idOf, stepOf } from './harness.ts';

const render = (fields, x?, placeholders?) => {
  const [step, scope] = [stepOf(fields), { names: { x }, now: 0, placeholders }];
  return { script: renderScript(step, scope), selection: renderSelection(step, scope) };
};
const ids = (count) => Array.from({ length: count }, (_, n) => idOf(n));

test("a command is no template, though a loop's item is filled in", () => {
  const { script } = render({ run: 'echo {item} ${item} {{item}} {{ x }}\r\n' }, 1, { item: 'a' });
  expect(script.code).toBe('echo a ${item} {{item}} {{ x }}\n');
});

test('a value that is not text reaches the script as JSON', () => {
  expect(render({ env: { A: '{{ x }}', b: true } }, ['a']).script.env).toEqual([
    ['A', '["a"]'],
    ['b', 'true'],
  ]);
});

test.each([[[idOf(1), idOf(2), idOf(1)]], [`${idOf(1)}\n${idOf(2)}\n`], [`${idOf(1)}, ${idOf(2)}`]])(
  'the ids in %j each count once',
  (x) => {
    expect(render({ targets: { ids: '{{ x }}' } }, x).selection).toEqual({ ids: [idOf(1), idOf(2)] });
  },
);

test.each([
  [{ env: { 'A;B': '' } }, /can't be an environment variable's name/],
  [{ env: { LD_PRELOAD: '' } }, /changes how programs or the shell start/],
  [{ env: { BASH_ENV: '' } }, /changes how programs or the shell start/],
  [{ env: { Path: '' } }, /changes how programs or the shell start/],
  [{ env: { A: 'a\0' } }, /NUL/],
  [{ instance: 'web-1' }, /not an EC2 instance id/],
  [{ instance: 'mi-0123456789abcdef0' }, /on-premises or ECS/],
  [{ instance: 'ecs:cluster_task_1' }, /on-premises or ECS/],
  [{ targets: { tags: {} } }, /empty/],
  [{ targets: { tags: { role: '{{ x }}' } } }, /empty value/],
  [{ targets: { ids: '{{ x }}' } }, /No instance matches/],
])('%j is refused with its cause', (fields, reason) => {
  expect(() => render(fields, [])).toThrow(reason);
});

test('each limit holds at its edge, and one past it gives the figure', () => {
  expect(() => render({ targets: { ids: ids(100) }, run: 'x'.repeat(40_960) })).not.toThrow();
  expect(() => render({ targets: { ids: ids(101) } })).toThrow(/101 instances, and the limit is 100/);
  expect(() => render({ run: 'x'.repeat(40_959), env: { A: 'b' } })).toThrow(
    /40,961 bytes, and the limit is 40,960/,
  );
});
