import { randomBytes } from 'node:crypto';
import { Schema } from 'mongoose';
import { digestOf } from '../core/digest.ts';
import type { AgentSettings } from '../definition/schema/agent.ts';
import { type Cipher, purposeOf } from './cipher.ts';
import type { Database } from './database.ts';

export interface AgentRecord {
  /** `project/name`. */
  id: string;
  project: string;
  name: string;
  settings: AgentSettings;
  sealedSecret?: string;
  tokenHash: string;
  createdAt: number;
}

/** An agent's token is kept apart from all other credentials, so that nothing else can take it for one. */
export interface AgentStore {
  get(id: string): Promise<AgentRecord | undefined>;
  withToken(token: string): Promise<AgentRecord | undefined>;
  list(project: string): Promise<AgentRecord[]>;
  put(agent: AgentRecord): Promise<void>;
  remove(id: string): Promise<void>;
  seal(id: string, secret: string): string;
  /** Undefined if it has none, or was saved under another key. */
  secretOf(agent: AgentRecord): string | undefined;
}

const schema = new Schema<Omit<AgentRecord, 'id' | 'settings'> & { _id: string; json: string }>(
  {
    _id: String,
    project: String,
    name: String,
    json: String,
    sealedSecret: String,
    tokenHash: String,
    createdAt: Number,
  },
  { collection: 'agents', versionKey: false },
);

export function newAgentToken(): { token: string; tokenHash: string } {
  const token = `rba_${randomBytes(32).toString('hex')}`;
  return { token, tokenHash: digestOf(token) };
}

export function createAgentStore({ connection }: Database, cipher: Cipher): AgentStore {
  const Agents = connection.model('Agent', schema);

  async function where(filter: object): Promise<AgentRecord[]> {
    const found = await Agents.find(filter).sort('name').lean();
    return found.map(({ _id, json, ...rest }) => ({ ...rest, id: _id, settings: JSON.parse(json) }));
  }

  return {
    get: async (_id) => (await where({ _id }))[0],
    withToken: async (token) => (await where({ tokenHash: digestOf(token) }))[0],
    list: (project) => where({ project }),
    async put({ id, settings, ...rest }) {
      await Agents.replaceOne({ _id: id }, { ...rest, json: JSON.stringify(settings) }, { upsert: true });
    },
    async remove(_id) {
      await Agents.deleteOne({ _id });
    },
    seal: (id, secret) => cipher.seal(secret, purposeOf('agent', id)),
    secretOf: ({ id, sealedSecret }) => sealedSecret && cipher.open(sealedSecret, purposeOf('agent', id)),
  };
}
