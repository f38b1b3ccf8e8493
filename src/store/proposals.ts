import { Schema } from 'mongoose';
import type { Proposal } from '../core/proposal.ts';
import type { Database } from './database.ts';

export interface ProposalStore {
  /** Does nothing if there is one with this id. Like `update`, it leaves the proposal due, so that its card follows. */
  add(proposal: Proposal): Promise<void>;
  update(proposal: Proposal): Promise<void>;
  get(id: string): Promise<Proposal | undefined>;
  /** Newest first. */
  ofAgent(project: string, agent: string, since: number): Promise<Proposal[]>;
  due(now: number): Promise<string[]>;
  /** Its card is up to date. An open one is due again when it expires. */
  noteShown(proposal: Proposal): Promise<void>;
}

interface ProposalDocument {
  _id: string;
  project: string;
  agent?: string;
  at: number;
  json: string;
  dueAt?: number;
  expiresAt: Date;
}

const KEPT_MS = 30 * 86_400_000;

const schema = new Schema<ProposalDocument>(
  { _id: String, project: String, agent: String, at: Number, json: String, dueAt: Number, expiresAt: Date },
  { collection: 'proposals', versionKey: false },
);

export function createProposalStore({ connection }: Database): ProposalStore {
  const Proposals = connection.model('Proposal', schema);

  async function where(filter: object): Promise<Proposal[]> {
    return (await Proposals.find(filter, 'json').sort('-at').lean()).map(({ json }) => JSON.parse(json));
  }

  return {
    async add(proposal) {
      const { id, project, from, at } = proposal;
      const agent = from.kind === 'agent' ? from.name : undefined;
      const expiresAt = new Date(at + KEPT_MS);
      const $setOnInsert = { project, agent, at, expiresAt, json: JSON.stringify(proposal), dueAt: 0 };
      await Proposals.updateOne({ _id: id }, { $setOnInsert }, { upsert: true });
    },
    async update(proposal) {
      await Proposals.updateOne({ _id: proposal.id }, { json: JSON.stringify(proposal), dueAt: 0 });
    },
    get: async (_id) => (await where({ _id }))[0],
    ofAgent: (project, agent, since) => where({ project, agent, at: { $gte: since } }),
    due: (now) => Proposals.distinct('_id', { dueAt: { $lte: now } }),
    async noteShown({ id, decision, openUntil }) {
      const update = decision.status === 'open' ? { dueAt: openUntil } : { $unset: { dueAt: 1 } };
      await Proposals.updateOne({ _id: id }, update);
    },
  };
}
