import { Schema } from 'mongoose';
import { Refusal } from '../core/refusal.ts';
import type { AwsConnection, Connection, ConnectionSummary } from '../definition/schema/connection.ts';
import { msg } from '../text/message.ts';
import { type Cipher, purposeOf } from './cipher.ts';
import type { Database } from './database.ts';

export type ConnectionSummaries = Readonly<Record<string, ConnectionSummary>>;

export interface ConnectionStore {
  summaries(project: string): Promise<ConnectionSummaries>;
  /** Of every project, each under `project/name`. */
  everyAws(): Promise<[id: string, AwsConnection][]>;
  /** With its secrets decrypted: for sending, never for showing. */
  reveal(project: string, name: string): Promise<Connection | undefined>;
  put(project: string, name: string, connection: Connection): Promise<void>;
  remove(project: string, name: string): Promise<void>;
}

interface ConnectionDocument {
  project: string;
  name: string;
  /** JSON text. */
  summary: string;
  /** An HTTP connection whole, encrypted. */
  sealed?: string;
}

const schema = new Schema<ConnectionDocument>(
  { project: String, name: String, summary: String, sealed: String },
  { collection: 'connections', versionKey: false },
);

export function createConnectionStore(database: Database, cipher: Cipher): ConnectionStore {
  const Connections = database.connection.model('Connection', schema);
  return {
    async summaries(project) {
      const documents = await Connections.find({ project }, 'name summary').sort('name').lean();
      return Object.fromEntries(documents.map(({ name, summary }) => [name, JSON.parse(summary)]));
    },
    async everyAws() {
      const documents = await Connections.find({}, 'project name summary').sort('project name').lean();
      return documents
        .map(({ project, name, summary }): [string, AwsConnection] => [
          `${project}/${name}`,
          JSON.parse(summary),
        ])
        .filter(([, { type }]) => type === 'aws');
    },
    async reveal(project, name) {
      const document = await Connections.findOne({ project, name }).lean();
      if (!document) return undefined;
      const text = document.sealed ? cipher.open(document.sealed, purpose(project, name)) : document.summary;
      if (text === undefined) throw new Refusal('conflict', msg('services.secretsUnreadable', { name }));
      return JSON.parse(text);
    },
    async put(project, name, connection) {
      const sealed =
        connection.type === 'http'
          ? cipher.seal(JSON.stringify(connection), purpose(project, name))
          : undefined;
      const document = { project, name, summary: JSON.stringify(summaryOf(connection)), sealed };
      await Connections.replaceOne({ project, name }, document, { upsert: true });
    },
    async remove(project, name) {
      await Connections.deleteOne({ project, name });
    },
  };
}

function purpose(project: string, name: string): string {
  return purposeOf('connection', `${project}/${name}`);
}

export function summaryOf(connection: Connection): ConnectionSummary {
  if (connection.type === 'aws') return connection;
  const { headers, secrets, ...rest } = connection;
  return { ...rest, header_names: Object.keys(headers), secret_names: Object.keys(secrets) };
}
