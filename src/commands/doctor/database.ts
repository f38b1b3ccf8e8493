import type { Finding } from '../../core/finding.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import type { Settings } from '../../settings.ts';
import { readOrigin } from '../../store/origin.ts';
import { msg } from '../../text/message.ts';
import { withInstallation } from '../installation.ts';
import { unreadableAmong } from '../rotate-key.ts';

export interface DatabaseReport {
  findings: Finding[];
  awsConnections: [name: string, AwsConnection][];
}

/** Opens the database as the server does, and every stored secret with the keys of these settings. */
export function checkDatabase(settings: Settings): Promise<DatabaseReport> {
  return withInstallation({ ...settings, logLevel: 'silent' }, async ({ database, records }) => {
    const message = settings.mongodbUri
      ? msg('cli.databaseOk')
      : msg('cli.embeddedOk', { folder: settings.dataDir });
    const faults = unreadableAmong(await records.sealedSecrets());
    if ((await readOrigin(database, settings)).isCopy) faults.push(msg('store.restored'));
    return {
      findings: [{ ok: true, message }, ...faults.map((fault) => ({ ok: false, message: fault }))],
      awsConnections: await records.connections.everyAws(),
    };
  });
}
