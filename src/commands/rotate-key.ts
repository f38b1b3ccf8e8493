import { readSettings } from '../settings.ts';
import type { SealedSecret } from '../store/sealed.ts';
import { type Message, msg } from '../text/message.ts';
import { EXIT, Failure } from './exit.ts';
import { type Installation, withInstallation } from './installation.ts';
import { print, say } from './output.ts';

export async function rotateKey(): Promise<void> {
  print(say(await withInstallation(readSettings(process.env), resealAll)));
}

/** Each secret is whole under one key or the other at every moment, so this may be interrupted and run again. */
async function resealAll({ records }: Pick<Installation, 'records'>): Promise<Message> {
  const secrets = await records.sealedSecrets();
  const old = secrets.filter(({ key }) => key === 'old');
  for (const secret of old) await secret.reseal();
  const lost = secrets.filter(({ key }) => key === 'neither');
  const counts = { resealed: old.length, total: secrets.length };
  if (lost.length === 0) return msg('cli.keyRotated', counts);
  throw new Failure(EXIT.failed, msg('cli.keyNotRotated', counts), lost.map(unreadable).map(say));
}

export function unreadable({ kind, id }: SealedSecret): Message {
  return msg('cli.secretUnreadable', { kind: msg(`cli.kind_${kind}`), name: id });
}
