import type { Finding } from '../../core/finding.ts';
import { createLog } from '../../core/log.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import type { Settings } from '../../settings.ts';
import { openDatabase } from '../../store/database.ts';
import { createRecords } from '../../store/records.ts';
import { secretKeyFor } from '../../store/secret-key.ts';
import { msg } from '../../text/message.ts';
import { faultOf } from './fault.ts';

export interface DatabaseReport {
  findings: Finding[];
  awsConnections: [name: string, AwsConnection][];
}

/** Opens the database as the server does, and every connection's secrets with this RUNBOOK_SECRET_KEY. */
export async function checkDatabase(settings: Settings): Promise<DatabaseReport> {
  const secretKey = await secretKeyFor(settings);
  const database = await openDatabase(settings, createLog('silent'));
  const message = settings.mongodbUri
    ? msg('cli.databaseOk')
    : msg('cli.embeddedOk', { folder: settings.dataDir });
  const report: DatabaseReport = { findings: [{ ok: true, message }], awsConnections: [] };
  try {
    const { connections } = createRecords(database, secretKey);
    for (const project of await database.connection.collection('connections').distinct('project')) {
      for (const [name, summary] of Object.entries(await connections.summaries(project))) {
        if (summary.type === 'aws') report.awsConnections.push([`${project}/${name}`, summary]);
        else await connections.reveal(project, name).catch((error) => report.findings.push(faultOf(error)));
      }
    }
    return report;
  } finally {
    await database.close();
  }
}
