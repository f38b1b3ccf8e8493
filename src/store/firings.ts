import type { Channel } from '../core/address.ts';
import type { RunHeader } from '../engine/header.ts';
import type { RunStatus } from '../engine/run-state.ts';
import type { Message } from '../text/message.ts';
import { batched } from './batch.ts';
import type { Database } from './database.ts';
import { insertEach } from './insert.ts';
import { runModel } from './run-model.ts';

export const OUTCOMES = [
  'pending',
  'started',
  'offered',
  'handed_over',
  'resolved',
  'filtered',
  'held_by_cooldown',
  'held_by_rate',
  'missed',
  'dropped',
  'failed',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Verdict {
  outcome: Outcome;
  runId?: string;
  reason?: Message;
}

/** One occasion for a trigger to act: an alert's firing, a schedule's tick or an incident channel. */
export interface Firing extends Verdict {
  /** Made from what identifies the occasion, so that it is stored once however often it is reported. */
  id: string;
  trigger: string;
  at: number;
  label: string;
  fingerprint?: string;
  /** Left out, it is kept for good. */
  expiresAt?: Date;
}

/** What is needed to act on a firing. It is dropped afterwards, unless an agent may yet refer to it. */
export interface Occasion {
  /** What expressions read as `trigger`. */
  facts: RunHeader['trigger'];
  /** An incident's own channel, and who made it one. */
  incident?: { channel: Channel; email?: string; ids: string[] };
}

export type PendingFiring = Firing & { occasion: Occasion };
export type PastFiring = Firing & { run?: { id: string; number: number; status: RunStatus } };

interface FiringFilter {
  trigger: string;
  since: number;
  outcomes: readonly Outcome[];
  fingerprint?: string;
}

export interface FiringStore {
  /** Durable when it resolves. False if it was there already; then it is remembered for longer. */
  add(firing: PendingFiring): Promise<boolean>;
  triggersWithPending(): Promise<string[]>;
  /** Oldest first. */
  pending(trigger: string, limit: number): Promise<PendingFiring[]>;
  /** One that is pending, or was handed to an agent. */
  withOccasion(id: string): Promise<PendingFiring | undefined>;
  settle(id: string, verdict: Verdict): Promise<void>;
  count(filter: FiringFilter): Promise<number>;
  /** Newest first, each with its run as it is now. */
  history(trigger: string, since: number, limit: number): Promise<PastFiring[]>;
  tally(trigger: string, since: number): Promise<Partial<Record<Outcome, number>>>;
}

type FiringDocument = Omit<Firing, 'id'> & { _id: string; json?: string };

// A storm of alerts writes here, so firings go in batches, past mongoose's casting.
export function createFiringStore(database: Database): FiringStore {
  const firings = database.db.collection<FiringDocument>('firings');
  const firingOf = ({ _id, json: _, ...rest }: FiringDocument): Firing => ({ ...rest, id: _id });

  async function withOccasions(filter: object, limit: number): Promise<PendingFiring[]> {
    const found = await firings.find(filter, { sort: { at: 1 }, limit }).toArray();
    return found.map((document) => ({ ...firingOf(document), occasion: JSON.parse(document.json ?? '') }));
  }

  const settle = batched(async (verdicts: (Verdict & { _id: string })[]) => {
    await firings.bulkWrite(
      verdicts.map(({ _id, ...$set }) => ({
        updateOne: {
          filter: { _id },
          update: $set.outcome === 'handed_over' ? { $set } : { $set, $unset: { json: 1 as const } },
        },
      })),
    );
    return verdicts;
  });

  return {
    add: batched(async (added: PendingFiring[]) => {
      const documents = added.map(({ id, occasion, ...rest }) => ({
        ...rest,
        _id: id,
        json: rest.outcome === 'pending' ? JSON.stringify(occasion) : undefined,
      }));
      const inserted = await insertEach(firings, documents);
      const renewals = documents
        .filter(({ expiresAt }, index) => expiresAt && !inserted[index])
        .map(({ _id, expiresAt }) => ({ updateOne: { filter: { _id }, update: { $max: { expiresAt } } } }));
      if (renewals.length > 0) await firings.bulkWrite(renewals, { ordered: false });
      return inserted;
    }),
    triggersWithPending: () => firings.distinct('trigger', { outcome: 'pending' }),
    pending: (trigger, limit) => withOccasions({ outcome: 'pending', trigger }, limit),
    withOccasion: async (_id) => (await withOccasions({ _id, json: { $exists: true } }, 1))[0],
    async settle(_id, verdict) {
      await settle({ ...verdict, _id });
    },
    count: ({ since, outcomes, ...rest }) =>
      firings.countDocuments({ ...rest, outcome: { $in: [...outcomes] }, at: { $gte: since } }),
    async history(trigger, since, limit) {
      const options = { sort: { at: -1 }, limit, projection: { json: 0 } } as const;
      const found = await firings.find({ trigger, at: { $gte: since } }, options).toArray();
      const ids = found.flatMap(({ runId }) => runId ?? []);
      const runs = await runModel(database)
        .find({ _id: { $in: ids } }, 'number status')
        .lean();
      const byId = new Map(runs.map(({ _id, number, status }) => [_id, { id: _id, number, status }]));
      return found.map((document) => ({ ...firingOf(document), run: byId.get(document.runId ?? '') }));
    },
    async tally(trigger, since) {
      const groups = await firings
        .aggregate([{ $match: { trigger, at: { $gte: since } } }, { $sortByCount: '$outcome' }])
        .toArray();
      return Object.fromEntries(groups.map(({ _id, count }) => [_id, count]));
    },
  };
}
