import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Block, CARD_LIMITS, type Card } from '../../src/views/card.ts';
import { fitCard, lengthOf, shortForm } from '../../src/views/fit.ts';
import { labelsOf, textOf } from './reading.ts';

const buttons: Block = { type: 'buttons', buttons: [{ label: 'Approve', press: 'p' }] };
const cardOf = (blocks: Block[]): Card => ({
  summary: 'News',
  tone: 'neutral',
  blocks: [...blocks, buttons],
});

const text = fc.tuple(fc.constantFrom('a', 'あ', '😀'), fc.nat(4000)).map(([unit, n]) => unit.repeat(n));
const spans = fc.array(
  fc.oneof(text, fc.record({ text, style: fc.constant('bold') }), fc.constant({ person: 'a@example.com' })),
  { maxLength: 4 },
);
const block = fc.oneof(
  fc.record({ type: fc.constantFrom('title', 'code'), text }),
  fc.record({ type: fc.constant('text'), spans }),
  fc.record({ type: fc.constant('facts'), facts: fc.array(fc.record({ label: text, value: spans })) }),
) as fc.Arbitrary<Block>;

test('any card is held to the limits, in whole characters, and keeps its buttons', () => {
  const fits = fc.property(fc.array(block, { maxLength: 60, size: 'max' }), (blocks) => {
    const card = fitCard(cardOf(blocks));
    const lengths = card.blocks.map(lengthOf);
    expect(card.blocks.length).toBeLessThanOrEqual(CARD_LIMITS.blocks);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(CARD_LIMITS.charactersInBlock);
    expect(lengths.reduce((sum, length) => sum + length)).toBeLessThanOrEqual(CARD_LIMITS.characters);
    expect(textOf(card)).not.toMatch(/\p{Surrogate}/u);
    expect(labelsOf(card)).toEqual(['Approve']);
  });
  fc.assert(fits, { seed: 1, numRuns: 100 });
});

test('a card that fits is left as it is', () => {
  const card = cardOf([{ type: 'text', spans: ['Hello ', { person: 'a@example.com' }] }]);
  expect(fitCard(card)).toEqual(card);
});

test('long output keeps its end', () => {
  expect(textOf(fitCard(cardOf([{ type: 'code', text: `${'x'.repeat(9000)}the cause` }])))).toMatch(
    /^….*the cause$/,
  );
});

test('the short form is the summary and the buttons', () => {
  const card = shortForm(cardOf([{ type: 'code', text: 'long' }]));
  expect([textOf(card), labelsOf(card)]).toEqual(['News', ['Approve']]);
});
