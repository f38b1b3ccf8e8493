import type { AddressInfo } from 'node:net';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';

const FROM = 'Runbook <runbook@example.com>';
const PASSWORD = 'p@ss/word';

type Stage = 'connect' | 'from' | 'to' | 'data';

/** A real SMTP listener on loopback, for one test. It wants a password. */
export async function startMailbox() {
  const verdict = (stage: Stage, address?: string) => {
    const responseCode = mailbox.refuse(stage, address);
    if (!responseCode) return undefined;
    mailbox.refusals += 1;
    return Object.assign(new Error('Refused'), { responseCode });
  };
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onConnect: (_, done) => done(verdict('connect')),
    onAuth: ({ password }, _, done) =>
      password === PASSWORD ? done(null, { user: 'bot' }) : done(new Error('Wrong password')),
    onMailFrom: (_, __, done) => done(verdict('from')),
    onRcptTo: ({ address }, _, done) => done(verdict('to', address)),
    async onData(stream, { envelope }, done) {
      const mail = await PostalMime.parse(Buffer.concat(await stream.toArray()));
      mailbox.received.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      done(verdict('data'));
    },
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => new Promise<void>((resolve) => server.close(resolve));
  onTestFinished(close);

  const { port } = server.server.address() as AddressInfo;
  const mailbox = {
    env: { SMTP_URL: `smtp://bot:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`, SMTP_FROM: FROM },
    /** Those that it refused after reading them too. */
    received: [] as (Email & { recipients: string[] })[],
    /** Gives the SMTP code to refuse with. */
    refuse: (_stage: Stage, _address?: string): number | false => false,
    refusals: 0,
    subjectsFor: (person: string) =>
      mailbox.received.filter(({ recipients }) => recipients.includes(person)).map(({ subject }) => subject),
    close,
  };
  return mailbox;
}
