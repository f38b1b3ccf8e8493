import { Schema } from 'mongoose';
import type { TriggerSettings } from '../definition/schema/trigger.ts';
import { batched } from './batch.ts';
import { type Cipher, purposeOf } from './cipher.ts';
import type { Database } from './database.ts';

export interface TriggerRecord {
  /** `project/name`. */
  id: string;
  project: string;
  name: string;
  settings: TriggerSettings;
  sealedSecret?: string;
  savedBy: string;
  /** An admin saved it as it is, so it may start a runbook that reaches an approved connection. */
  byAdmin: boolean;
  createdAt: number;
  updatedAt: number;
  /** Of a schedule that is enabled. */
  nextTickAt?: number;
}

export interface TriggerStore {
  get(id: string): Promise<TriggerRecord | undefined>;
  list(project: string): Promise<TriggerRecord[]>;
  /** Of every project. */
  incidentPolicies(): Promise<TriggerRecord[]>;
  dueSchedules(now: number): Promise<TriggerRecord[]>;
  put(trigger: TriggerRecord): Promise<void>;
  /** Does nothing if the schedule has been edited, or moved on, since it was read. */
  moveTick(trigger: TriggerRecord, nextTickAt: number): Promise<void>;
  remove(id: string): Promise<void>;
  seal(id: string, secret: string): string;
  /** Undefined if it has none, or was saved under another key. */
  secretOf(trigger: TriggerRecord): string | undefined;
}

type TriggerDocument = Omit<TriggerRecord, 'id' | 'settings'> & { _id: string; type: string; json: string };

const schema = new Schema<TriggerDocument>(
  {
    _id: String,
    project: String,
    name: String,
    type: String,
    json: String,
    sealedSecret: String,
    savedBy: String,
    byAdmin: Boolean,
    createdAt: Number,
    updatedAt: Number,
    nextTickAt: Number,
  },
  { collection: 'triggers', versionKey: false },
);

export function createTriggerStore({ connection }: Database, cipher: Cipher): TriggerStore {
  const Triggers = connection.model('Trigger', schema);

  async function where(filter: object): Promise<TriggerRecord[]> {
    const found = await Triggers.find(filter).lean();
    return found.map(({ _id, type: _, json, ...rest }) => ({ ...rest, id: _id, settings: JSON.parse(json) }));
  }

  return {
    // Each alert of a storm asks for its trigger.
    get: batched(async (ids: string[]) => {
      const found = new Map(
        (await where({ _id: { $in: [...new Set(ids)] } })).map((each) => [each.id, each]),
      );
      return ids.map((id) => found.get(id));
    }),
    list: async (project) => (await where({ project })).sort((a, b) => a.name.localeCompare(b.name)),
    incidentPolicies: () => where({ type: 'incident_channel' }),
    dueSchedules: (now) => where({ nextTickAt: { $lte: now } }),
    async put({ id, settings, ...rest }) {
      const document = { ...rest, type: settings.type, json: JSON.stringify(settings) };
      await Triggers.replaceOne({ _id: id }, document, { upsert: true });
    },
    async moveTick({ id, updatedAt, nextTickAt: before }, nextTickAt) {
      await Triggers.updateOne({ _id: id, updatedAt, nextTickAt: before }, { nextTickAt });
    },
    async remove(_id) {
      await Triggers.deleteOne({ _id });
    },
    seal: (id, secret) => cipher.seal(secret, purposeOf('trigger', id)),
    secretOf: ({ id, sealedSecret }) => sealedSecret && cipher.open(sealedSecret, purposeOf('trigger', id)),
  };
}
