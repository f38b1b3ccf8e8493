import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readDocument } from '../../src/definition/read.ts';
import { type Model, openModel } from '../../src/web/pages/editor/document/model.ts';
import { asYaml } from '../../src/web/pages/editor/document/parse.ts';

const SOURCE = `# about the runbook
name: Restart # beside the name
tags: [web, production]
x-owner: { team: sre }
description: >-
  A folded text
  on two lines.

steps:
  # about first
  - name: first
    type: http
    url: https://example.com # beside the url
    query: { account: 012345678901 }
    headers: &common
      Accept: text/plain

  # about second
  - name: second
    type: http
    url: "https://example.com/2"
    headers: *common

  # about third
  - name: third
    type: http
    url: https://example.com/3
    headers:
      <<: *common
      X-Try: 1

tests:
  - name: passes # beside the test
`;

const open = (text = SOURCE) => openModel(text)!;
const read = (model: Model): any => readDocument(model.text()).value;
const headers = (model: Model) => read(model).steps.map((step: any) => step.headers);
const PLAIN = { Accept: 'text/plain' };

describe('a form edit', () => {
  test('changes its own line and no other', () => {
    const model = open();
    expect(model.text()).toBe(SOURCE);
    model.set(['name'], 'Reboot');
    expect(model.text()).toBe(SOURCE.replace('Restart', 'Reboot'));
  });

  test('gives a field that is emptied and typed again its place and comment back', () => {
    const model = open();
    model.set(['steps', 0, 'url'], undefined);
    expect(read(model).steps[0]).not.toHaveProperty('url');
    model.set(['steps', 0, 'url'], 'https://example.com');
    expect(model.text()).toBe(SOURCE);
  });

  test('reaches the aliases of an anchor, but not the anchor of an alias or a merge', () => {
    const model = open();
    expect([0, 1].map((index) => model.isRepeated(['steps', index, 'headers']))).toEqual([true, false]);
    model.set(['steps', 0, 'headers', 'Accept'], 'a');
    expect(headers(model)).toEqual([{ Accept: 'a' }, { Accept: 'a' }, { Accept: 'a', 'X-Try': 1 }]);
    model.set(['steps', 1, 'headers', 'Accept'], 'b');
    model.set(['steps', 2, 'headers', 'Accept'], undefined);
    expect(headers(model)).toEqual([{ Accept: 'a' }, { Accept: 'b' }, { 'X-Try': 1 }]);
  });

  test('hands the anchor on when its step is deleted, and the undo brings the comments back', () => {
    const model = open();
    const taken = model.take(['steps'], 0)!;
    expect(headers(model)).toEqual([PLAIN, { ...PLAIN, 'X-Try': 1 }]);
    expect(model.text()).toContain('<<: *common');
    expect(model.text()).not.toContain('about first');
    model.insert(['steps'], 0, taken);
    expect(read(model)).toEqual(read(open()));
    expect(model.text()).toContain('# about first\n  - name: first');
  });

  test('moves a comment with its step', () => {
    const model = open();
    model.move(['steps'], 0, 2);
    expect(model.text()).toMatch(
      /steps:\n {2}# about second.*# about third.*# about first\n {2}- name: first/s,
    );
  });

  test('writes valid YAML where the author indents otherwise', () => {
    const model = open('name: a\nsteps:\n-   name: one\n    type: wait\n-   name: two\n    type: wait\n');
    model.set(['steps', 0, 'duration'], '5s');
    expect(read(model).steps).toEqual([
      { name: 'one', type: 'wait', duration: '5s' },
      { name: 'two', type: 'wait' },
    ]);
  });
});

test('JSON opens as YAML with the same values', () => {
  const json = '{"name":"true","max_minutes":1.0,"steps":[{"name":"a","vars":{"<<":"007","a //b":1e3}}]}';
  expect(asYaml(json)).toMatch(/^name: "true"\nmax_minutes: 1\nsteps:\n {2}- name: a\n/);
  expect(readDocument(asYaml(json)).value).toEqual(JSON.parse(json));
});

test.each(['name: [', 'a: 1\na: 2', '- a list', '', 'a: 1\n---\nb: 2'])('forms do not open %j', (text) => {
  expect(openModel(text)).toBeUndefined();
});

test('no sequence of form edits and view switches loses anything', () => {
  const awkward = fc.constantFrom(
    '007',
    'true',
    '1.0',
    '',
    '<<',
    'a: b',
    '# c',
    '{{ x }}',
    '*common',
    '手順',
    ':\na',
    ' \n',
    '~',
  );
  const lines = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\t', '#', '-', '"', ':'), maxLength: 8 });
  const scalar = fc.oneof(awkward, lines, fc.integer(), fc.boolean());
  const key = fc.oneof(
    awkward.filter((name) => name !== '<<'),
    fc.constantFrom('constructor', 'Accept', 'X-Try', 'a //b'),
  );
  const kind = fc.constantFrom('set', 'header', 'unset', 'rename', 'move', 'undo', 'add', 'tag', 'switch');
  const edits = fc.array(fc.tuple(kind, fc.nat(), fc.nat(), key, scalar), { maxLength: 15 });

  fc.assert(
    fc.property(edits, (sequence) => {
      let model = open();
      const expected = JSON.parse(JSON.stringify(read(model)));
      for (const [action, first, second, name, value] of sequence) {
        const [at, to] = [first % expected.steps.length, second % expected.steps.length];
        const step = expected.steps[at];
        const path = ['steps', at, 'headers'];
        // An edit of an anchor is meant to reach other steps.
        const isOwn = !model.isRepeated(path);
        if (action === 'set') {
          model.set(['steps', at, 'url'], value);
          step.url = value;
        } else if (action === 'header' && isOwn) {
          model.set([...path, name], value);
          step.headers[name] = value;
        } else if (action === 'unset' && isOwn) {
          model.set([...path, name], undefined);
          delete step.headers[name];
        } else if (
          action === 'rename' &&
          isOwn &&
          'Accept' in step.headers &&
          !Object.hasOwn(step.headers, name)
        ) {
          model.rename(path, 'Accept', name);
          step.headers[name] = step.headers.Accept;
          delete step.headers.Accept;
        } else if (action === 'move') {
          model.move(['steps'], at, to);
          expected.steps.splice(to, 0, ...expected.steps.splice(at, 1));
        } else if (action === 'undo') {
          model.insert(['steps'], at, model.take(['steps'], at)!);
        } else if (action === 'add') {
          model.insert(['steps'], at, { name: value, headers: {} });
          expected.steps.splice(at, 0, { name: value, headers: {} });
        } else if (action === 'tag') {
          model.insert(['tags'], 0, value);
          expected.tags.unshift(value);
        } else if (action === 'switch') model = open(model.text());
        expect(JSON.stringify(model.value())).toBe(JSON.stringify(read(model)));
        expect(read(model)).toEqual(expected);
      }
      expect(Object.keys(read(model))).toEqual(Object.keys(expected));
      for (const kept of [...SOURCE.match(/# .*/g)!, '&common']) expect(model.text()).toContain(kept);
    }),
    { seed: 6, numRuns: 100 },
  );
});
