import type { MailSettings } from '../../settings.ts';
import { localeOfPerson } from '../addressing.ts';
import type { Carrier, Runtime } from '../options.ts';
import { type Publisher, startPublisher } from '../publisher.ts';
import { TransportError } from '../transport.ts';
import { openSmtp, type SmtpError } from './smtp.ts';

const RATE = { key: 'mail', limit: 5, windowMs: 1000 };
/** Mail servers count eager retries against a sender, so mail pauses this many times as long as chat. */
const PATIENCE = 20;
/** No out-of-office reply is wanted. */
const HEADERS = { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' };
const SIGN_IN_FIRST = 530;
const CLOSING = 421;

export function startMailPublisher(runtime: Runtime, settings: MailSettings): Publisher {
  const patient = { ...runtime, timing: { ...runtime.timing, backoff: runtime.timing.backoff * PATIENCE } };
  return startPublisher(patient, createCarrier(patient, settings));
}

function createCarrier(runtime: Runtime, settings: MailSettings): Carrier {
  const { from } = settings;
  return {
    service: 'mail',
    rates: () => [RATE],
    async post(to, card, key) {
      if (!('person' in to)) throw new TransportError('unreachable');
      const [smtp, { renderMail }, locale] = await Promise.all([
        openSmtp(settings),
        import('../../views/mail/render.ts'),
        localeOfPerson(runtime, to.person),
      ]);
      // The same at every attempt, so that a mailbox can drop the double of a message whose receipt was lost.
      const messageId = `<${key}@${from.address.split('@')[1]}>`;
      const envelope = { from, to: { name: '', address: to.person }, messageId, headers: HEADERS };
      await smtp.sendMail({ ...envelope, ...renderMail(card, locale) }).catch((error: SmtpError) => {
        throw faultOf(error, runtime.timing.backoff);
      });
      return { channel: to.person, id: messageId };
    },
  };
}

/** Only a final no to this recipient or this message drops it. A wrong password or sender can be mended. */
function faultOf(cause: SmtpError, pauseMs: number): TransportError {
  const { code, command, responseCode = 0 } = cause;
  if (command === 'API' && code === 'EENVELOPE') return new TransportError('unreachable', { cause });
  const isAnswer = responseCode > 0 && responseCode !== SIGN_IN_FIRST && responseCode !== CLOSING;
  if (isAnswer && (command === 'RCPT TO' || command === 'DATA'))
    return new TransportError(responseCode >= 500 ? 'unreachable' : 'unavailable', { cause });
  return new TransportError('unavailable', { cause, retryAfterMs: pauseMs });
}
