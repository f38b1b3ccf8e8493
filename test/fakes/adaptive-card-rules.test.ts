import { describe, expect, it } from 'vitest';
import { adaptiveCardViolations, cardInputs, cardText, reveal, submission } from './adaptive-card-rules.ts';

const cardOf = (...body: object[]) => ({ type: 'AdaptiveCard', version: '1.5', body });
const buttons = (...actions: object[]) => ({ type: 'ActionSet', actions });
const reject = { type: 'Action.Execute', title: 'Send', verb: 'reject', data: { type: 'run' } };
const more = { type: 'Action.ToggleVisibility', title: 'More', targetElements: ['output'] };
const card = cardOf(
  { type: 'RichTextBlock', inlines: [{ type: 'TextRun', text: '[a](b)' }] },
  { type: 'CodeBlock', id: 'output', isVisible: false, codeSnippet: 'exit 1' },
  { type: 'Input.Toggle', id: 'live', title: 'Live' },
  buttons(more, {
    type: 'Action.ShowCard',
    title: 'Reject',
    card: cardOf({ type: 'Input.Text', id: 'why', label: 'Why' }, buttons(reject)),
  }),
);

describe('Adaptive Card rules', () => {
  it('pass a sound card', () => expect(adaptiveCardViolations(card)).toEqual([]));

  it.each([
    ['an unknown element', cardOf({ type: 'Banner' })],
    ['a bad enum value', cardOf({ type: 'TextBlock', text: 'x', size: 'huge' })],
    ['a misspelt property', cardOf({ type: 'TextBlock', text: 'x', wrapp: true })],
    ['a TextBlock without text', cardOf({ type: 'TextBlock' })],
    ['a repeated id', cardOf({ type: 'Input.Text', id: 'a' }, { type: 'Input.Text', id: 'a' })],
    ['an old version', { ...cardOf(buttons(reject)), version: '1.0' }],
    ['a styled button', cardOf(buttons({ ...reject, style: 'destructive' }))],
    ['a toggle without a target', cardOf(buttons(more))],
    ['a mention without an entity', cardOf({ type: 'TextBlock', text: '<at>alice</at>' })],
  ])('find %s', (_, faulty) => expect(adaptiveCardViolations(faulty)).not.toEqual([]));

  it('show hidden parts only after a press', () => {
    expect(cardText(card)).toBe('[a](b)\nLive\nMore\nReject');
    expect(cardText(reveal(card, 'More'))).toContain('exit 1');
    expect(cardInputs(reveal(card, 'Reject')).map(({ label }) => label)).toEqual(['Live', 'Why']);
  });

  it("merge a sub-card's inputs and its parent's into the data", () => {
    const { data } = submission(reveal(card, 'Reject'), 'Send', { Why: 'late' });
    expect(data).toEqual({ type: 'run', live: 'false', why: 'late' });
  });
});
