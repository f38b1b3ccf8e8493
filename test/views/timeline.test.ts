import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { literal } from '../../src/views/timeline/markdown.ts';
import { ok } from '../support/api-client.ts';
import { type Bot, startBot } from '../support/bot.ts';

let bot: Bot;
beforeAll(async () => {
  bot = await startBot();
});
afterAll(() => bot.stop());

const withoutTimes = (text: string) => text.replace(/^- \d\d:\d\d:\d\d · /gm, '');

test('tells who did what with what result, through rounds, attempts and children', async () => {
  await bot.addRunbook({ name: 'Child', steps: [{ name: 'check', type: 'assert', that: 'false' }] });
  await bot.addRunbook(`
name: Parent <b>
slug: parent
steps:
  - { name: confirm, type: approval, approvers: { roles: [admin] } }
  - { name: each, type: for_each, items: [web-1, web-2], steps: [{ name: note, type: set, vars: { a: 1 } }] }
  - { name: inner, type: call, runbook: child }`);
  const run = await bot.admin.start('parent');
  await bot.admin.until(run, 'awaiting_approval');
  await ok(bot.admin.act(run, 'approve', { comment: '@here\n# [x](https://example.com) `a`' }));
  await bot.admin.until(run, { waiting: { step: 'check', attempt: 1 } });
  await ok(bot.admin.act(run, 'retry'));
  await bot.admin.until(run, { waiting: { step: 'check', attempt: 2 } });
  await ok(bot.admin.act(run, 'skip'));
  await bot.admin.until(run, 'completed');

  const { headers, body } = await bot.admin.get(`runs/${run.number}/timeline`);
  expect(headers.get('content-type')).toBe('text/markdown; charset=utf-8');
  const text = withoutTimes(body);
  expect(text).toMatch(/^# Timeline of run #1 · `Parent <b>`\n\n- \*\*Completed\*\* · Live/);
  expect(text).toContain(
    '`confirm` · **approved** · `admin@example.com` (api) · `` @here # [x](https://example.com) `a` ``\n',
  );
  expect(text).toContain('`note` · round 2 · `web-2` · started\n');
  expect(text).toMatch(/`child #2` · `check` · \*\*retried by hand[\s\S]*attempt 2 · \*\*failed\*\* · `/);
  expect((await bot.admin.get('runs/1/timeline', { 'accept-language': 'ja' })).body).toContain('**承認**');
  expect((await bot.admin.get('runs/99/timeline')).status).toBe(404);
});

test('a long run loses routine lines from its middle, and never its failure there', async () => {
  const steps = ['a', 'b', 'c', 'd', 'e'].map((name) => ({ name, type: 'set', vars: { a: 1 } }));
  const loop = (id: number) => ({
    name: `loop${id}`,
    type: 'for_each',
    items: '{{ range(40) | list }}',
    steps: steps.map((step) => ({ ...step, name: step.name + id })),
  });
  const middle = { name: 'middle', type: 'assert', that: 'false', on_failure: 'skip' };
  await bot.addRunbook({ name: 'Long', steps: [loop(1), loop(2), middle, loop(3), loop(4)] });
  const run = await bot.admin.start('long');
  await bot.admin.until(run, 'completed');

  const { body } = await bot.admin.get(`runs/${run.id}/timeline`);
  expect(body.split('\n').length).toBeLessThan(850);
  expect(body).toMatch(/lines from its middle are left out[\s\S]*`middle` · \*\*/);
  expect(withoutTimes(body)).toMatch(/the run · completed\n$/);
});

test('no text can end its code span or its line', () => {
  const unit = fc.constantFrom('`', '\n', '\r', '\\', ' ', '<', 'a', '\u001b');
  const staysInside = (text: string) => {
    const [fence, ...runs] = literal(text).match(/`+/g)!;
    expect(runs.indexOf(fence)).toBe(runs.length - 1);
    expect(literal(text)).toMatch(/^`\P{Cc}+`$/u);
  };
  fc.assert(fc.property(fc.string({ unit }), staysInside), { seed: 1 });
});
