import { expect, onTestFinished, test } from 'vitest';
import { startMailbox } from '../delivery/mailbox.ts';
import { ok } from '../support/api-client.ts';
import { startBot } from '../support/bot.ts';

test("a real SMTP listener receives an approver's mail, and fetching its links decides nothing", async () => {
  const mailbox = await startMailbox();
  const bot = await startBot({ env: mailbox.env });
  onTestFinished(bot.stop);
  const editor = await bot.member('editor');
  await ok(editor.put('/me/preferences', { locale: 'ja' }));
  const steps = [{ name: 'gate', type: 'approval', approvers: { roles: ['editor'] } }];
  const run = await bot.admin.start(await bot.addRunbook({ name: 'Restart', steps }));

  await expect.poll(() => mailbox.received, { timeout: 15_000 }).toHaveLength(1);
  const [{ from, recipients, subject, html }] = mailbox.received;
  expect({ from, recipients, subject }).toEqual({
    from: { name: 'Runbook', address: 'runbook@example.com' },
    recipients: ['editor@example.com'],
    subject: '承認依頼: gate · Restart #1',
  });
  const links = html.match(/(?<=href=")[^"]+/g);
  expect(links).toContain(`${bot.url}/p/default/runs/${run.id}`);
  for (const link of links) await fetch(link);
  expect(await ok(editor.get(`runs/${run.id}`))).toMatchObject({ status: 'awaiting_approval' });
});
