import type { SealedSecret } from '../store/sealed.ts';
import { type Message, msg } from '../text/message.ts';
import { EXIT, Failure } from './exit.ts';
import { placeOf, withUsedInstallation } from './installation.ts';
import { print, say } from './output.ts';

/** Each secret is whole under one key or the other at every moment, so this may be interrupted and run again. */
export function rotateKey(): Promise<void> {
  return withUsedInstallation(async ({ settings, records, stopIfAsked }) => {
    const resealed = new Set<string>();
    let secrets = await records.sealedSecrets();
    // What is said at the end is read back: a process with the old key may have saved a secret meanwhile.
    for (; secrets.some(isOld); secrets = await records.sealedSecrets()) {
      for (const secret of secrets.filter(isOld)) {
        stopIfAsked();
        await secret.reseal();
        resealed.add(`${secret.kind} ${secret.id}`);
      }
    }
    const counts = { resealed: resealed.size, total: secrets.length };
    const lost = unreadableAmong(secrets);
    if (lost.length > 0) throw new Failure(EXIT.failed, msg('cli.keyNotRotated', counts), lost.map(say));
    const isEmpty = secrets.length === 0;
    print(say(isEmpty ? msg('cli.noSecrets', { place: placeOf(settings) }) : msg('cli.keyRotated', counts)));
  });
}

function isOld({ key }: SealedSecret): boolean {
  return key === 'old';
}

export function unreadableAmong(secrets: readonly SealedSecret[]): Message[] {
  return secrets
    .filter(({ key }) => key === 'neither')
    .map(({ kind, id }) => msg('cli.secretUnreadable', { kind: msg(`cli.kind_${kind}`), name: id }));
}
