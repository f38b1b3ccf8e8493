import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { adaptiveCard, adaptiveForm, readSubmission } from '../../../src/views/adaptive-card/index.ts';
import { type Block, CARD_LIMITS, type Field } from '../../../src/views/card.ts';
import {
  adaptiveCardViolations,
  cardButtons,
  cardInputs,
  cardLinks,
  cardText,
  reveal,
  submission,
} from '../../fakes/adaptive-card-rules.ts';
import { objectsIn } from '../../fakes/slack/service.ts';

const people = new Map([
  ['alice@example.com', { id: '29:a', name: 'Alice' }],
  ['eve@example.com', { id: '29:e', name: '</at>[Eve](https://example.com)' }],
]);
const WEB = { locale: 'en' } as const;
const TEAMS = { ...WEB, teams: { people } };
const MARKUP = '<at>Alice</at> **x** _y_ [x](https://example.com) {{DATE(2027-01-01T00:00:00Z)}}';

const draw = (blocks: Block[], options: any = TEAMS): any =>
  adaptiveCard({ summary: '', tone: 'good', blocks }, options);
const form = (fields: Field[]) =>
  adaptiveForm({ title: 'Restart', blocks: [], fields, submit: { label: 'Go', press: 'go' } }, TEAMS);
const runs = (card) =>
  objectsIn(card)
    .filter(({ type }) => type === 'TextRun')
    .map(({ text }) => text);
const sent = (card, label, entries?) => readSubmission(submission(card, label, entries).data);

describe('text', () => {
  test.each<Block>([
    { type: 'title', text: MARKUP },
    { type: 'text', spans: [MARKUP] },
    { type: 'text', spans: [MARKUP, { person: 'alice@example.com', ping: true }] },
    { type: 'facts', facts: [{ label: MARKUP, value: [MARKUP] }] },
    { type: 'code', text: MARKUP },
  ])('markup in a $type block shows as it was written', (block) => {
    const card = draw([block]);
    expect(cardText(card)).toContain(MARKUP);
    expect([cardLinks(card), adaptiveCardViolations(card)]).toEqual([[], []]);
    expect(runs(card).filter((text) => text.includes('{{DATE'))).toEqual([]);
  });

  test('labels and choices carry no markup, and plain names stay as they are', () => {
    const options = [{ label: MARKUP, value: MARKUP }];
    const [odd, plain] = cardInputs(
      form([
        { name: 'a', label: MARKUP, required: false, type: 'choice', options },
        { name: 'b', label: 'instance_id (EC2)', required: false, type: 'text' },
      ]),
    );
    expect(odd.label + odd.choices[0].title).not.toMatch(/<at>|\*|_y_|\]\(|\{\{/);
    expect([odd.choices[0].value, plain.label]).toEqual([MARKUP, 'instance_id (EC2)']);
  });

  test('a long word can wrap, and is untouched for a host that wraps it anyway', () => {
    const blocks: Block[] = [{ type: 'code', text: 'x'.repeat(100) }];
    expect(runs(draw(blocks)).join()).not.toMatch(/x{25}/);
    expect(runs(draw(blocks, { ...WEB, wrapsAnywhere: true }))).toEqual(['x'.repeat(100)]);
  });

  test('output keeps its indentation and columns', () => {
    expect(runs(draw([{ type: 'code', text: 'a b\r\n c   d' }]))).toEqual(['a b\n\u00A0c\u00A0\u00A0 d']);
  });

  test("a time is left to the reader's client", () => {
    expect(runs(draw([{ type: 'text', spans: [{ time: 1500 }] }]))).toEqual([
      '{{DATE(1970-01-01T00:00:01Z, SHORT)}} {{TIME(1970-01-01T00:00:01Z)}}',
    ]);
  });

  test('only a ping mentions, and only in Teams', () => {
    const saying = (person, ping, options?) =>
      draw([{ type: 'text', spans: ['Ask ', { person, ping }, '.'] }], options);
    const pinged = saying('alice@example.com', true);
    expect([cardText(pinged), pinged.msteams.entities.length]).toEqual(['Ask @Alice.', 1]);
    const named = saying('alice@example.com', false);
    expect([cardText(named), named.msteams.entities]).toEqual(['Ask Alice.', []]);
    expect(cardText(saying('bob@example.com', true))).toBe('Ask bob@example.com.');
    expect(cardText(saying('alice@example.com', true, WEB))).toBe('Ask alice@example.com.');
    expect(cardLinks(saying('eve@example.com', true))).toEqual([]);
  });
});

describe('presses', () => {
  test.each([
    ['Yes', 'Yes'],
    ['Cancel run', 'Confirm: Cancel run'],
  ])('a confirmation by %s comes before the press, and reads %s', (yes, shown) => {
    const confirm = { title: 'Sure?', text: 'Nothing is undone.', yes, no: 'No' };
    const card = draw([{ type: 'buttons', buttons: [{ label: 'Cancel run', press: 'cancel', confirm }] }]);
    expect(cardButtons(card).map(({ type }) => type)).toEqual(['Action.ShowCard']);
    expect(sent(reveal(card, 'Cancel run'), shown)).toEqual({ press: 'cancel', values: {} });
  });

  test('a picker sends its choice', () => {
    const card = draw([
      { type: 'picker', placeholder: 'Find', press: 'pick', options: [{ label: 'Web', value: 'web' }] },
    ]);
    expect(sent(card, 'Choose', { Find: 'Web' })).toEqual({ press: 'pick', values: { choice: 'web' } });
  });

  test('fields may have any name', () => {
    const names = ['press', 'origin', 'picker', 'msteams', '__proto__', 'constructor'];
    const card = form(names.map((name) => ({ name, label: 'A', required: true, type: 'text', value: name })));
    const { press, values, origin } = sent(card, 'Go')!;
    expect([press, origin, Object.entries(values)]).toEqual([
      'go',
      undefined,
      names.map((name) => [name, name]),
    ]);
  });

  test('an error stands under its field, which keeps what was typed', () => {
    const card = form([
      { name: 'n', label: 'Count', required: true, type: 'number', value: 'many', error: 'Not a number.' },
      { name: 'm', label: 'Limit', required: false, type: 'number', value: '0', hint: 'Per host' },
    ]);
    expect(cardText(card)).toBe('Restart\nCount\nNot a number.\nLimit\nPer host\nGo');
    expect([sent(card, 'Go')!.values, adaptiveCardViolations(card)]).toEqual([{ n: 'many', m: '0' }, []]);
  });

  test.each([undefined, 'go', {}, { press: 1 }, { press: 'x'.repeat(1001) }])(
    'other data is no submission: %#',
    (data) => {
      expect(readSubmission(data)).toBeUndefined();
    },
  );
});

describe('size', () => {
  test('a card of very many spans loses its styling and none of its text', () => {
    const spans = Array.from({ length: 2000 }, () => ({ text: 'a ', style: 'bold' as const }));
    expect(cardText(draw([{ type: 'text', spans }]))).toBe('a '.repeat(2000));
  });

  test('any card within the limits is one that Teams takes', () => {
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(MARKUP, '', '"\\\n\t'.repeat(50)));
    const label = text.map((each) => `a${each}`);
    const url = fc.constant('https://example.com/runs/1');
    const press = fc.constantFrom('go', '"'.repeat(1000));
    const list = <T>(item: fc.Arbitrary<T>, maxLength: number) => fc.array(item, { maxLength, size: 'max' });
    const spans = list(
      fc.oneof(
        text,
        fc.record({ text, style: fc.constantFrom('bold', 'code') }),
        fc.record({ text, url }),
        fc.record({ person: fc.constantFrom(...people.keys(), 'bob@example.com'), ping: fc.boolean() }),
        fc.record({ time: fc.integer({ min: 0, max: 4e12 }) }),
      ),
      8,
    );
    const confirm = fc.option(fc.record({ title: text, text, yes: label, no: label }), { nil: undefined });
    const button = fc.oneof(
      fc.record({ label, url }),
      fc.record({ label, press, confirm, style: fc.constant('danger') }),
    );
    const block = fc.oneof(
      ...Object.entries({
        title: { text },
        code: { text },
        divider: {},
        text: { spans, subtle: fc.boolean() },
        facts: { facts: list(fc.record({ label, value: spans }), 6) },
        buttons: { buttons: list(button, CARD_LIMITS.buttons) },
        picker: {
          placeholder: text,
          press,
          options: list(fc.record({ label, value: label }), CARD_LIMITS.options),
        },
      }).map(([type, parts]) => fc.record<any>({ type: fc.constant(type), ...parts })),
    );
    fc.assert(
      fc.property(list(block, CARD_LIMITS.blocks), (blocks) => {
        expect(adaptiveCardViolations(draw(blocks as Block[]))).toEqual([]);
      }),
      { seed: 4, numRuns: 40 },
    );
  });
});
