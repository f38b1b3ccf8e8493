import { describe, expect, it } from 'vitest';
import { LONGEST_LOG } from '../../../src/chat/replies/logs.ts';
import { ok } from '../../support/api-client.ts';
import { buttonsOf, formOf, labelsOf, PATIENTLY, textOf, useRoom } from './room.ts';

const room = useRoom();
const [admin, editor, viewer] = [room.person('admin'), room.person('editor'), room.person('viewer')];
const NOTE = { name: 'note', type: 'set', vars: { done: true } };
const GATE = { name: 'gate', type: 'approval', message: 'Go ahead?' };

describe('runs', () => {
  it('are listed with what each waits for, and at home with buttons for those they wait for', async () => {
    expect(textOf(await viewer.say('status'))).toContain('Nothing is running');
    const finished = await room.runUntil('completed', [NOTE], { slug: 'finished' });
    const paused = await room.runUntil('paused', [room.failing('call').step]);
    const waiting = await room.runUntil('awaiting_approval', [GATE]);

    const status = await viewer.say('status');
    expect(textOf(status)).toMatch(/Go ahead\?\nWho can approve[\s\S]*Stopped at call/);
    expect(textOf(status)).not.toContain('finished ·');
    expect(textOf(await viewer.press(status, 'Details'))).toContain(`#${waiting.number}`);
    expect(textOf(await viewer.say('history Finished'))).toContain(
      `#${finished.number} finished · Completed · Live`,
    );

    const home = await editor.home();
    const order = [
      'Waiting for you',
      `#${waiting.number} `,
      'Running',
      `#${paused.number} `,
      'Recent',
      '#1 ',
    ];
    expect(textOf(home)).toMatch(new RegExp(order.join('[^#]*')));
    expect(labelsOf(await viewer.home())).toEqual([]);
    await editor.press(home, 'Approve');
    await room.bot.admin.until(waiting, 'completed');
  });

  it('that completed with a failure behind them say so in the history and at home', async () => {
    const warm = { ...room.failing('warm').step, on_failure: 'skip' };
    await room.runUntil('completed', [warm], { slug: 'untidy', finally: [room.failing('tidy').step] });
    for (const shown of [await viewer.say('history untidy'), await viewer.home()])
      expect(textOf(shown)).toMatch(/untidy · Completed[^#]*See warm[^#]*Clean-up failed at tidy/);
  });
});

describe('logs', () => {
  it('hold every attempt and round, a child’s too', async () => {
    const { step, path } = room.failing('fetch');
    room.target.on(path, { status: 500, body: 'first' }, { body: 'second' }, { body: 'third' });
    const child = await room.add([{ ...step, retries: 1, retry_delay: 0 }]);
    const steps = [{ name: 'call', type: 'call', runbook: child }];
    const run = await room.runUntil('completed', [
      { name: 'each', type: 'for_each', items: [1, 2], steps },
      NOTE,
    ]);
    const whole = async (text: string) => {
      const reply = await viewer.say(text);
      return reply.kind === 'file' ? reply.text : textOf(reply);
    };
    expect(await whole(`logs ${run.number}`)).toMatch(
      /first[\s\S]*second[\s\S]*round 2[\s\S]*third[\s\S]*note/,
    );
    expect(await whole(`logs #${run.number} Note.`)).not.toContain('third');
    expect(await whole(`logs ${run.number} fecth`)).toContain('Did you mean "fetch"?');
  });

  it('say what happened in the reader’s language', async () => {
    const run = await room.runUntil('completed', [NOTE]);
    const text = textOf(await viewer.say(`logs ${run.number}`, { locale: 'ja' }));
    expect(text).toContain('note · 完了');
    expect(text).not.toMatch(/started|completed/);
  });

  it('come whole in a file when long, and keep their end past the limit', async () => {
    const fileOf = async (length: number) => {
      const run = await room.runUntil('paused', [room.failing('call', `START${'x'.repeat(length)}END`).step]);
      const reply = await viewer.press(await viewer.say(`status ${run.number}`), 'Logs');
      if (reply.kind !== 'file') throw new Error('Not a file');
      return reply;
    };
    expect((await fileOf(12_000)).text).toMatch(/STARTx{12000}END/);
    const cut = await fileOf(LONGEST_LOG);
    expect(cut.text).toHaveLength(LONGEST_LOG);
    expect(cut.text).toContain('END');
    expect(textOf(cut)).toContain('the last 500,000 characters');
  });
});

describe('runbooks', () => {
  it('are found by words or a tag', async () => {
    await room.add([NOTE], { name: 'Restart nginx', tags: ['web'] });
    expect(textOf(await viewer.say('list ＃Web'))).toBe('Runbooks\nRestart nginx · restart-nginx');
    expect(textOf(await viewer.say('list zebra'))).toContain('No runbook matches');
    expect(await editor.search('NGINX')).toEqual([
      { label: 'Restart nginx · restart-nginx', value: 'restart-nginx' },
    ]);
  });

  it('are shown within a card’s limits, however large', async () => {
    const many = Array.from({ length: 100 }, (_, index) => `n${index}`);
    const slug = await room.add(
      many.map((name) => ({ ...NOTE, name })),
      {
        description: '説'.repeat(4000),
        knowledge: '知'.repeat(20_000),
        inputs: Object.fromEntries(many.map((name) => [name, { description: 'An input' }])),
      },
    );
    const shown = await editor.say(`show ${slug}`);
    expect(textOf(shown)).toMatch(
      /説[\s\S]*n0 · string · required[\s\S]*n0 · set[\s\S]*70 more steps[\s\S]*知/,
    );
    expect(formOf(await editor.press(shown, 'Run…')).fields).toHaveLength(100);
    expect(labelsOf(await viewer.say(`show ${slug}`))).toEqual([]);
  });
});

describe('a person', () => {
  it('is helped only with what they can do, in their own language', async () => {
    expect(textOf(await viewer.say('help'))).not.toMatch(/approve|retry|cancel|--live/);
    expect(textOf(await editor.say('help'))).toMatch(/--live[\s\S]*approve[\s\S]*retry[\s\S]*cancel/);
    expect(textOf(await viewer.say('whoami', { locale: 'ja' }))).toContain('閲覧者');
    expect(textOf(await room.chat({ locale: 'ja' }).say('whoami', viewer.speaker()))).toContain('閲覧者');
  });

  it('gets a link that signs them in', async () => {
    const [button] = buttonsOf(await viewer.say('login'));
    const secret = new URL((button as { url: string }).url).hash.slice(1);
    expect((await room.bot.app.services.signIns.signIn(secret)).caller.actor.id).toBe('viewer@example.com');
  });

  it('who is no member is told whom to ask, everywhere', async () => {
    const stranger = room.person('stranger');
    const replies = ['', 'help', 'status', 'list', 'login', 'whoami', 'logs 1'].map((text) =>
      stranger.say(text),
    );
    for (const reply of await Promise.all([...replies, stranger.home()]))
      expect(textOf(reply)).toContain('Ask an admin: admin@example.com');
    expect(await stranger.search('')).toEqual([]);
  });

  it('meets projects only when they have several, and names the other one first', async () => {
    const { callers, projects } = room.bot.app.services;
    await projects.create(await callers.identify(admin.speaker(), 'slack'), 'pay');
    const pay = await room.bot.as('admin@example.com', 'pay');
    await ok(pay.put('runbooks/refund', { name: 'Refund', steps: [GATE] }));
    await ok(pay.put('runbooks/refund/status', { status: 'active' }));
    for (const word of ['help', 'whoami'])
      expect(textOf(await editor.say(word))).not.toMatch(/project|default/);
    expect(textOf(await editor.say('run pay/refund'))).toContain('not a member');

    expect(textOf(await admin.say('whoami'))).toContain('an admin in pay');
    expect(textOf(await admin.say('list pay/'))).toContain('pay/refund');
    await admin.press(await admin.say('run Pay/refund'), 'Run live');
    await expect.poll(async () => textOf(await admin.home()), PATIENTLY).toContain('pay/#1 Refund');
    expect(textOf(await admin.say('approve pay/1'))).toContain('You approved');
  });
});
