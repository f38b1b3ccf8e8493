import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderMessage } from '../../../src/chat/slack/render/card.ts';
import { type Block, CARD_LIMITS, type Card } from '../../../src/views/card.ts';
import { blockKitViolations, buttonLabels, pings, visibleText } from '../../fakes/slack/index.ts';
import { objectsIn } from '../../fakes/slack/service.ts';
import { button, card } from './harness.ts';

const members = new Map([['ann@example.com', { id: 'U1', name: '<!here>' }]]);
const render = (shown: Card) => renderMessage(shown, { members, locale: 'en' });
const NASTY = '<!channel> @here <@U9> <https://evil.test|x> *b* `c` :x: &amp;';

const piece = fc.constantFrom(NASTY, '', ' ', '&', '<', '"', '\n', '\u0001', 'あ', '😀', 'word ');
const text = fc
  .tuple(piece, fc.oneof(fc.nat(3), fc.nat(CARD_LIMITS.charactersInBlock)))
  .map(([each, times]) =>
    each.repeat(Math.min(times, Math.floor(CARD_LIMITS.charactersInBlock / (each.length || 1)))),
  );
const url = fc.constant('https://runbook.test/?a=1&b=2');
const press = fc.constantFrom('{"do":"act"}', '"'.repeat(1000));
const span = fc.oneof(
  text,
  fc.record({ text: piece, style: fc.constantFrom('bold', 'code') }),
  fc.record({ text, url }),
  fc.record({ person: fc.constantFrom('ann@example.com', NASTY) }),
  fc.record({ time: fc.nat().map((seconds) => seconds * 1000 + 7) }),
);
const spans = fc.oneof(
  fc.array(span, { maxLength: 4 }),
  span.map((each) => Array(typeof each === 'string' ? 1 : 150).fill(each)),
);
const confirm = fc.record({ title: text, text, yes: text, no: text });
const anyButton = fc.oneof(fc.record({ label: text, url }), fc.record({ label: text, press, confirm }));
const of = (type: string, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const block = fc.oneof(
  of('title', { text }),
  of('code', { text }),
  of('text', { spans, subtle: fc.boolean() }),
  of('facts', { facts: fc.array(fc.record({ label: text, value: spans }), { maxLength: 3 }) }),
  of('buttons', { buttons: fc.array(anyButton, { maxLength: CARD_LIMITS.buttons }) }),
  of('picker', { placeholder: text, press, options: fc.array(fc.record({ label: text, value: piece })) }),
  of('divider'),
);
const blocks = fc.oneof(
  fc.array(block, { maxLength: 3 }),
  fc.array(block, { maxLength: CARD_LIMITS.blocks, size: 'max' }),
);

test("any card fits Slack's limits and notifies nobody", () => {
  const cards = fc.record({ summary: text, tone: fc.constantFrom('neutral', 'danger'), blocks });
  fc.assert(
    fc.property(cards, (any) => {
      const message = render(any as Card);
      expect(blockKitViolations(JSON.parse(JSON.stringify(message.blocks)), 'message')).toEqual([]);
      expect(pings(message)).toEqual([]);
      expect(message.text).toMatch(/^[^<>]{1,4000}$/);
    }),
    { seed: 4, numRuns: 120 },
  );
});

test('text reads as it was written, wherever it stands', () => {
  const everywhere: Block[] = [
    { type: 'title', text: NASTY },
    { type: 'code', text: NASTY },
    { type: 'text', spans: [NASTY], subtle: true },
    { type: 'text', spans: [NASTY, { time: 0 }], subtle: true },
    { type: 'facts', facts: [{ label: NASTY, value: [{ text: NASTY, style: 'code' }] }] },
    button(NASTY.slice(0, 20)),
  ];
  const message = render(card(NASTY, ...everywhere));
  expect(visibleText(message).split(NASTY)).toHaveLength(8);
  expect(objectsIn(message.blocks).filter(({ type }) => type === 'mrkdwn' || type === 'link')).toEqual([]);
});

test("times are left to the reader's client", () => {
  const at = (subtle) =>
    JSON.stringify(render(card('At', { type: 'text', spans: [{ time: 60_500 }], subtle })));
  expect(at(false)).toContain('{"type":"date","timestamp":60,');
  expect(at(true)).toContain('<!date^60^');
});

test('the tone goes before the heading of a card that has no sign of its own', () => {
  const headed = (text, line) =>
    visibleText(
      render({ summary: '', tone: 'danger', blocks: [{ type: 'title', text }, ...card(line).blocks] }),
    );
  expect(headed('#42', 'Failed')).toBe('🔴 #42\nFailed');
  expect(headed('❌ #42', 'Failed')).toBe('❌ #42\nFailed');
  expect(headed('#42', '❌ Failed')).toBe('#42\n❌ Failed');
});

test('a full card of ordinary text loses nothing', () => {
  const lines = Array.from({ length: 39 }, (): Block => ({ type: 'text', spans: ['あ'.repeat(200)] }));
  expect(visibleText(render(card('Run', ...lines)))).toBe(
    ['Run', ...Array(39).fill('あ'.repeat(200))].join('\n'),
  );
});

test('a card that is too large keeps its buttons and the end of its output, and says that it is cut', () => {
  const output: Block = { type: 'code', text: `${'\u001b'.repeat(2700)}disk full` };
  const message = render(card('Failed', output, button('Retry')));
  expect(visibleText(message)).toMatch(/disk full\nRetry\nShortened/);
  expect(buttonLabels(message)).toEqual(['Retry']);
});
