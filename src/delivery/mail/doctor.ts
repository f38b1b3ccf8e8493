import type { Finding } from '../../core/finding.ts';
import type { Settings } from '../../settings.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { openSmtp, type SmtpError } from './smtp.ts';

/** Connects and signs in. It sends no mail. */
export async function checkMail({
  mail,
  publicUrl,
}: Pick<Settings, 'mail' | 'publicUrl'>): Promise<Finding[]> {
  if (!mail) return [{ ok: true, message: msg('inbox.mailOff') }];
  const server = new URL(mail.url).host;
  const connection = await (await openSmtp(mail)).verify().then(
    (): Finding => ({ ok: true, message: msg('inbox.mailOk', { server, from: mail.from.address }) }),
    (error: SmtpError): Finding => {
      const reason = error.message.replace(/\s+/g, ' ').trim();
      return { ok: false, message: msg(mendFor(error), { server, reason }) };
    },
  );
  return [connection, ...(publicUrl ? [] : [{ ok: false, message: msg('inbox.mailNeedsPublicUrl') }])];
}

function mendFor({ code, message }: SmtpError): MessageKey {
  if (code === 'EAUTH' || code === 'ENOAUTH') return 'inbox.mailSignInRefused';
  return code === 'ETLS' || /SSL|TLS|certificate/.test(message)
    ? 'inbox.mailTlsFailed'
    : 'inbox.mailUnreachable';
}
