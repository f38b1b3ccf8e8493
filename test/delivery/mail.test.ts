import { describe, expect, test } from 'vitest';
import { checkMail } from '../../src/delivery/mail/doctor.ts';
import { readSettings } from '../../src/settings.ts';
import { translate } from '../../src/text/translate.ts';
import { startMailbox } from './mailbox.ts';
import { ANN, BO, CHIE, createStage, gate, newsOf, PATIENTLY, say } from './stage.ts';

async function mailing() {
  const mailbox = await startMailbox();
  const stage = await createStage(undefined, readSettings(mailbox.env).mail);
  stage.publish();
  return { ...stage, mailbox };
}

const tell = (members: string[], more = {}) => ({ steps: [say('hello', { to: { members }, ...more })] });

describe('e-mail', () => {
  test("asks once, in the reader's language, and links only to the run's page", async () => {
    const { mailbox, start, shown, act } = await mailing();
    const id = await start({ steps: [gate({ approvers: { members: [BO, CHIE] } })] });
    await shown(id, 'awaiting_approval');
    await act(id, 'approve');
    await shown(id, 'completed');

    expect([BO, CHIE, ANN].map(mailbox.subjectsFor)).toEqual([
      ['Approval needed: gate · main #1'],
      ['承認依頼: gate · main #1'],
      [],
    ]);
    for (const { text, html } of mailbox.received)
      for (const part of [text, html])
        expect(part.match(/https?:[^\s"]+/g)).toEqual([`https://bot.example.com/default/${id}`]);
  });

  test("keeps users' text as text", async () => {
    const { mailbox, start, shown } = await mailing();
    const typed = 'a\r\nBcc: eve@example.com\r\n.\r\n<img src=x> =?utf-8?q?LIVE?= {{ 7 * 7 }}';
    const runbook = {
      inputs: { typed: { type: 'string' } },
      ...tell([BO], { message: '{{ inputs.typed }}' }),
    };
    await shown(await start(runbook, { inputs: { typed } }), 'completed');

    const [{ recipients, bcc, subject, text, html }] = mailbox.received;
    expect([recipients, bcc]).toEqual([[BO], undefined]);
    expect(subject.replace('\u200B', '')).toBe(`${typed.replaceAll('\r\n', ' ')} · main #1`);
    expect(text.replaceAll('\r', '')).toContain(typed.replaceAll('\r', ''));
    expect(html).toContain('&lt;img src=x&gt; =?utf-8?q?LIVE?= {{ 7 * 7 }}');
  });

  test('is marked in a test run, and never sent by a step that is not enabled', async () => {
    const { mailbox, start, shown, inboxOf } = await mailing();
    for (const mode of ['live', 'test'])
      await shown(await start(tell([ANN], { enabled: false, send_in_test: true }), { mode }), 'completed');
    await shown(await start(tell([ANN]), { mode: 'test' }), 'completed');
    await shown(await start(tell([BO], { send_in_test: true }), { mode: 'test' }), 'completed');

    expect(await inboxOf(ANN)).toEqual([]);
    expect(mailbox.received).toMatchObject([
      { subject: '[TEST] hello · main #4', text: expect.stringMatching(/test/i) },
    ]);
  });

  test('is all that a switch silences', async () => {
    const { mailbox, start, shown, inbox, inboxOf, slack } = await mailing();
    await inbox.preferences.change(ANN, { email: false });
    await inbox.preferences.change(BO, { kinds: { approval: false } });
    const steps = [...tell([ANN, BO]).steps, gate({ approvers: { members: [ANN, BO] } })];
    await shown(await start({ steps }), 'awaiting_approval');

    expect([ANN, BO].map(mailbox.subjectsFor)).toEqual([[], ['hello · main #1']]);
    for (const person of [ANN, BO]) {
      expect(newsOf(slack.in(`@${person}`))).toEqual(['hello', 'Approval needed: gate']);
      expect(await inboxOf(person)).toHaveLength(2);
    }
  });

  test('outlasts an outage, a refused sender, greylisting and a restart, under one Message-ID', async () => {
    const { mailbox, start, shown, delivery, newDelivery, slack, teams } = await mailing();
    mailbox.refuse = () => 421;
    const id = await start(tell([BO]), { channel: undefined });
    await expect.poll(() => mailbox.refusals, PATIENTLY).toBeGreaterThan(0);
    await delivery.stop();

    const faults = new Map(Object.entries({ from: 553, to: 450, data: 451 }));
    mailbox.refuse = (stage) => {
      const code = faults.get(stage);
      return faults.delete(stage) && code;
    };
    newDelivery().start([slack.transport, teams.transport]);
    await shown(id, 'completed');
    const [first, ...again] = mailbox.received.map(({ messageId }) => messageId);
    expect([first, again]).toEqual([expect.stringMatching(/^<[\w-]+@example.com>$/), [first]]);
  });

  test('that is refused for good is dropped, with a line in the log, and holds up no other', async () => {
    const { mailbox, start, shown, warnings } = await mailing();
    mailbox.refuse = (_, address) => address === ANN && 550;
    await shown(await start(tell([ANN, BO])), 'completed');
    expect([mailbox.refusals, mailbox.subjectsFor(BO).length]).toEqual([1, 1]);
    expect(warnings).toEqual([expect.stringMatching(/550.*ann@example.com.*can't be delivered/)]);
  });

  test('of an announcement is not sent again when that changes', async () => {
    const { mailbox, delivery, settled } = await mailing();
    for (const summary of ['Run it?', 'Dismissed']) {
      const card = () => ({ summary, tone: 'neutral' as const, blocks: [] });
      await delivery.announce({ key: 'offer', project: 'default', to: { people: [BO] }, card });
      await settled();
    }
    expect(mailbox.subjectsFor(BO)).toEqual(['Run it?']);
  });
});

test('the doctor tells a working mail server from each thing that can be wrong', async () => {
  const mailbox = await startMailbox();
  const { SMTP_URL: url } = mailbox.env;
  async function findings(SMTP_URL: string, RUNBOOK_PUBLIC_URL = 'https://bot.example.com') {
    const found = await checkMail(readSettings({ ...mailbox.env, SMTP_URL, RUNBOOK_PUBLIC_URL }));
    return found.map(({ ok, message }) => `${ok} ${translate(message, 'en')}`).join('\n');
  }
  expect(await findings('')).toMatch(/^true E-mail is off/);
  expect(await findings(url, '')).toMatch(/^true .* accepts.*\nfalse .*RUNBOOK_PUBLIC_URL/);
  expect(await findings(url.replace('word', 'x'))).toMatch(/^false .* refused the sign-in/);
  expect(await findings(url.replace('smtp', 'smtps'))).toMatch(/^false No secure connection/);
  expect(await findings(`${url}?requireTLS=true`)).toMatch(/^false No secure connection/);
  await mailbox.close();
  expect(await findings(url)).toMatch(/^false .* can't be reached/);
  expect(mailbox.received).toEqual([]);
});
