import { describe, expect, it } from 'vitest';
import { ok } from '../../support/api-client.ts';
import { buttonsOf, CHANNEL, cardOf, formOf, labelsOf, textOf, useRoom } from './room.ts';

const room = useRoom();
const [editor, worker, viewer] = [room.person('editor'), room.person('worker'), room.person('viewer')];
const STEPS = [{ name: 'note', type: 'set', vars: { done: true } }];
const INPUTS = {
  host: { description: 'Which machine' },
  count: { type: 'number', default: 1, max: 5 },
  env: { type: 'choice', choices: ['dev', 'prod'], default: 'dev' },
  force: { type: 'boolean', default: false },
  zones: { type: 'list', default: [] },
};

async function onlyRunOf(slug: string) {
  const runs = await room.runsOf(slug);
  expect(runs).toHaveLength(1);
  return room.headerOf(runs[0].id);
}

describe('starting at once', () => {
  it('takes names in any case, and sends the card to the channel with no private reply', async () => {
    const slug = await room.add(STEPS, { inputs: INPUTS });
    const reply = await worker.say(
      `Run ${slug.toUpperCase()} —live Host=“ＤＢ 1” zones=a, b COUNT=３ env=Prod.`,
    );
    expect(reply).toEqual({ kind: 'none' });
    expect(await onlyRunOf(slug)).toMatchObject({
      mode: 'live',
      channel: CHANNEL,
      inputs: { host: 'ＤＢ 1', zones: ['a', 'b'], count: 3, env: 'prod', force: false },
    });
  });

  it('starts one run when the command is delivered four times at once', async () => {
    const slug = await room.add(STEPS);
    await Promise.all([1, 2, 3, 4].map(() => editor.say(`test ${slug}`, { eventId: 'once' })));
    expect(await onlyRunOf(slug)).toMatchObject({ mode: 'test' });
  });

  it('finds a runbook by its name', async () => {
    const slug = await room.add(STEPS, { name: 'Flush the cache', slug: 'flush' });
    await editor.say('test flush the Cache');
    expect(await onlyRunOf(slug)).toMatchObject({ runbook: 'flush' });
  });

  it('starts nothing on a mistake, and names the mend', async () => {
    await room.add(STEPS, { slug: 'probe', inputs: INPUTS });
    expect(textOf(await editor.say('run prboe --live'))).toContain('Did you mean "probe"?');
    expect(textOf(await editor.say('run probe hots=a --live'))).toContain('Did you mean "host"?');
    expect(textOf(await editor.say('run probe host=a HOST=b --live'))).toContain('"host" is given twice');
    expect(textOf(await editor.say('run probe live'))).toContain('--live, with two dashes');
    expect(textOf(await editor.say('run probe constructor=1 --live'))).toContain('constructor');
    expect(await room.runsOf('probe')).toEqual([]);
  });

  it('names the holder of a lock, and links its thread', async () => {
    const holder = await room.runUntil('awaiting_approval', [{ name: 'ok', type: 'approval' }], {
      slug: 'failover',
      lock: { key: 'db' },
    });
    const reply = await editor.say('run failover --live');
    expect(textOf(reply)).toContain(`Run #${holder.number} of failover, started by admin@example.com`);
    expect(buttonsOf(reply)).toMatchObject([{ url: `https://chat.example.com/${holder.id}` }]);
  });
});

describe('the picker, the form and the confirmation', () => {
  it('lead to a run, keeping what was typed on the way', async () => {
    const slug = await room.add(STEPS, { inputs: INPUTS });
    const picker = cardOf(await editor.say('')).blocks.find((block) => block.type === 'picker')!;
    expect(picker.options.map(({ value }) => value)).toContain(slug);

    const empty = await room.chat().press(picker.press, { choice: slug }, editor.speaker());
    expect(formOf(empty).fields).toMatchObject([
      { name: 'host', type: 'text', required: true, hint: 'Which machine', error: undefined },
      { name: 'count', type: 'number', required: false },
      { name: 'env', type: 'choice' },
      { name: 'force', type: 'choice' },
      { name: 'zones', type: 'long_text' },
    ]);
    const wrong = await editor.submit(empty, { host: 'db1', count: 'many', force: 'true' });
    expect(formOf(wrong).fields).toMatchObject([
      { value: 'db1', error: undefined },
      { value: 'many', error: expect.stringContaining('number') },
      {},
      { value: 'true' },
      {},
    ]);
    const first = await editor.submit(wrong, { host: 'db1', count: '2' });
    expect(labelsOf(first)).toEqual(['Run live', 'Test run', 'Change inputs']);
    const again = await editor.press(first, 'Change inputs');
    expect(formOf(again).fields[0]).toMatchObject({ value: 'db1' });
    const second = await editor.submit(again, { host: 'db2' });
    expect(textOf(second)).toMatch(/host: db2\ncount: 1[\s\S]*note · set/);
    expect(await room.runsOf(slug)).toEqual([]);

    expect(await editor.press(second, 'Run live')).toMatchObject({ replaces: true });
    expect(await onlyRunOf(slug)).toMatchObject({ mode: 'live', inputs: { host: 'db2', count: 1 } });
  });

  it('start one run however often, and whichever button, is pressed', async () => {
    const slug = await room.add(STEPS);
    const [shown, redelivered] = await Promise.all(
      [1, 2].map(() => editor.say(`run ${slug}`, { eventId: 'e' })),
    );
    const presses = [shown!, redelivered!].flatMap((card) =>
      ['Run live', 'Test run'].map((label) => editor.press(card, label)),
    );
    const texts = (await Promise.all(presses)).map(textOf);
    const { number } = await onlyRunOf(slug);
    expect(texts.filter((text) => text.includes(`already started run #${number}`))).toHaveLength(3);
  });

  it('carry inputs that are far larger than a button', async () => {
    const slug = await room.add(STEPS, { inputs: { host: {} } });
    const host = 'x'.repeat(20_000);
    await editor.press(await editor.say(`run ${slug} host=${host}`), 'Test run');
    expect(await onlyRunOf(slug)).toMatchObject({ mode: 'test', inputs: { host } });
  });

  it('work for their own person only, and for half an hour', async () => {
    const slug = await room.add(STEPS);
    const shown = await editor.say(`run ${slug}`);
    expect(textOf(await worker.press(shown, 'Run live'))).toContain("someone else's");
    await room.bot.advance('31m');
    expect(textOf(await editor.press(shown, 'Run live'))).toContain('Type the command again');
    expect(await room.runsOf(slug)).toEqual([]);
  });

  it('show a runbook again if it was edited meanwhile', async () => {
    const slug = await room.add(STEPS);
    const shown = await editor.say(`run ${slug}`);
    const steps = [{ ...STEPS[0], name: 'other' }];
    await ok(room.bot.admin.put(`runbooks/${slug}`, { name: slug, steps }));
    const again = await editor.press(shown, 'Run live');
    expect(textOf(again)).toMatch(/was edited[\s\S]*other · set/);
    expect(await room.runsOf(slug)).toEqual([]);

    await editor.press(again, 'Run live');
    expect(textOf(await editor.press(shown, 'Run live'))).toContain('already started');
    expect(await room.runsOf(slug)).toHaveLength(1);
  });

  it('ask for an input that an edit has added', async () => {
    const slug = await room.add(STEPS);
    const shown = await editor.say(`run ${slug}`);
    await ok(room.bot.admin.put(`runbooks/${slug}`, { name: slug, steps: STEPS, inputs: { host: {} } }));
    expect(formOf(await editor.press(shown, 'Run live')).fields).toMatchObject([{ name: 'host' }]);
  });

  it('are not shown to someone who may not run', async () => {
    const slug = await room.add(STEPS, { inputs: INPUTS });
    expect(textOf(await viewer.say(`run ${slug}`))).toContain('Ask an admin: admin@example.com');
    expect(textOf(await viewer.say('run'))).toContain('As a viewer');
    expect(await viewer.search('')).toEqual([]);

    await ok(room.bot.admin.put(`runbooks/${slug}/status`, { status: 'disabled' }));
    expect(textOf(await editor.say(`run ${slug}`))).toContain('is disabled');
    expect((await editor.search('')).map(({ value }) => value)).not.toContain(slug);
  });
});

it('a confirmation shows where each step will act, with the inputs filled in', async () => {
  await ok(room.bot.admin.put('connections/prod', { type: 'aws', actions: ['ssm:SendCommand'] }));
  const where = { connection: '{{ inputs.env }}', instance: '{{ inputs.host }}' };
  const slug = await room.add([{ name: 'look', type: 'command', run: 'uptime', ...where }], {
    inputs: { host: {}, env: { type: 'choice', choices: ['prod'] } },
  });
  expect(textOf(await editor.say(`run ${slug} host=i-1 env=prod`))).toContain('uptime · i-1 · via prod');
  expect(textOf(await editor.say(`show ${slug}`))).toContain('uptime · {{ inputs.host }}');
});
