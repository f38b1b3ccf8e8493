import type { Transporter } from 'nodemailer';
import type { MailSettings } from '../../settings.ts';

/** What nodemailer adds to its errors. */
export interface SmtpError extends Error {
  code?: string;
  command?: string;
  responseCode?: number;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/i;
const TIMEOUTS_MS = { dnsTimeout: 10_000, connectionTimeout: 10_000, socketTimeout: 60_000 };

/** It connects for each message, so there is nothing to close. */
export async function openSmtp({ url }: MailSettings): Promise<Transporter> {
  const { createTransport } = await import('nodemailer');
  return createTransport(withDefaults(new URL(url)).href);
}

/** nodemailer reads its options from the query, where the operator's own win. */
function withDefaults(url: URL): URL {
  const isLocal = LOOPBACK.test(url.hostname);
  // A password never crosses a network in the clear; a relay on this machine has no certificate for that name.
  const choosesTls = url.searchParams.has('ignoreTLS') || url.searchParams.has('requireTLS');
  const tls = choosesTls ? {} : { ignoreTLS: isLocal, requireTLS: !isLocal && url.username !== '' };
  for (const [name, value] of Object.entries({ ...TIMEOUTS_MS, ...tls }))
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));
  return url;
}
