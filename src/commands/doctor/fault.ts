import type { Finding } from '../../core/finding.ts';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';

/** Whatever stops one check is its finding, so that the others still run. */
export function faultOf(error: unknown): Finding {
  const message = error instanceof Refusal ? error.reason : msg('cli.checkFailed', { cause: String(error) });
  return { ok: false, message };
}
