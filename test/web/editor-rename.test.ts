import { expect, test } from 'vitest';
import { openModel } from '../../src/web/pages/editor/document/model.ts';
import { followRename } from '../../src/web/pages/editor/document/rename.ts';
import { withStepRenamed } from '../../src/web/pages/editor/document/rename-in-code.ts';

/** `NAME` marks what must follow, and `old` what must stay. */
const SOURCE = `name: A
description: Reads steps.old.body
steps:
  - name: decide
    type: branch
    on_failure: { goto: NAME } # stays
    cases: [{ when: "true", goto: NAME }, { when: "false", goto: older }]
    default: NAME
  - name: NAME
    type: http
    url: https://example.com/old
  - name: older
    type: wait_until
    poll: NAME
    until: steps.NAME.status_code == steps.older.polls
  - name: each
    type: for_each
    items: "{{ steps.NAME.body }}"
    steps:
      - name: print
        type: command
        env: &shared { BODY: "{{ steps.NAME.body }}" }
        run: echo {{ steps.old.body }}
      - { name: again, type: script, env: *shared, code: steps.old.body }
finally:
  - name: tell
    type: notify
    message: |
      steps.old gave
      {{ steps.NAME.status }}
tests:
  - name: old
    mocks: { NAME: { body: old } }
    expect: { steps: { NAME: completed }, that: steps.NAME.body == 'steps.old' }
  - name: listed
    expect: { that: [steps.NAME.body] }
`;
const STEP = ['steps', 1];

function typed(name: string) {
  const model = openModel(SOURCE.replaceAll('NAME', 'old'))!;
  model.set([...STEP, 'name'], name);
  return model;
}

test('a renamed step takes every reference along, and leaves scripts, prose and aliases as they are', () => {
  const model = typed('fresh');
  expect(followRename(model, STEP, 'old')).toBe(12);
  const withoutSpaces = (text: string) => text.replaceAll(' ', '');
  expect(withoutSpaces(model.text())).toBe(withoutSpaces(SOURCE.replaceAll('NAME', 'fresh')));
});

test.each(['', 'end', 'older', 'two words'])('references wait while the step is named %j', (name) => {
  const model = typed(name);
  const before = model.text();
  expect(followRename(model, STEP, 'old')).toBeUndefined();
  expect(model.text()).toBe(before);
});

test('references stay with a step that still has the old name', () => {
  expect(followRename(typed('fresh'), STEP, 'older')).toBe(0);
});

test.each([
  ['expression', 'steps . a.x + steps["a"].x + steps.ab.x', 'b', 'steps.b.x + steps["b"].x + steps.ab.x'],
  ['expression', '{{ steps.a.x }}', 'b-2', "{{ steps['b-2'].x }}"],
  ['expression', 'ctx.steps.a or steps[a]', 'b', 'ctx.steps.a or steps[a]'],
  [
    'template',
    '{# steps.a #}{% if steps.a %}steps.a{% endif %}',
    'b',
    '{# steps.a #}{% if steps.b %}steps.a{% endif %}',
  ],
  ['template', '{% raw %}{{ steps.a }}{% endraw %}', 'b', '{% raw %}{{ steps.a }}{% endraw %}'],
  ['template', '{{ steps.a.x ~ "unfinished', 'b', '{{ steps.b.x ~ "unfinished'],
] as const)('in the %s %j, a becomes %s', (kind, text, to, expected) => {
  expect(withStepRenamed({ kind, text }, 'a', to)).toBe(expected);
});
