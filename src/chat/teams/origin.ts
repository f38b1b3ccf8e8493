import { createHmac } from 'node:crypto';
import { isSameSecret } from '../../core/secrets.ts';

/** Where a person spoke. The buttons of the private reply act there. */
export interface Origin {
  channel: string;
  thread?: string;
}

/** A card's data comes back from a client, which can change it. The seal ties an origin to its one person. */
export function sealOrigin({ channel, thread = '' }: Origin, person: string, secret: string): string {
  const seal = createHmac('sha256', secret).update(JSON.stringify(['origin', person, channel, thread]));
  return [channel, thread, seal.digest('base64url')].join(' ');
}

export function openOrigin(sealed: string, person: string, secret: string): Origin | undefined {
  const [channel = '', thread] = sealed.split(' ');
  const origin = { channel, thread: thread || undefined };
  return isSameSecret(sealed, sealOrigin(origin, person, secret)) ? origin : undefined;
}
