import { randomUUID } from 'node:crypto';
import { Schema } from 'mongoose';
import type { Database } from './database.ts';

/** Stands in for the start time of an alert whose sender gives none. */
export interface AlertEpisodes {
  /** The same until the alert is resolved, or has not been heard of for `quietMs`. */
  current(alert: string, now: number, quietMs: number): Promise<string>;
  end(alert: string): Promise<void>;
}

const schema = new Schema(
  { _id: String, episode: { type: String, required: true }, expiresAt: Date },
  { collection: 'alert_episodes', versionKey: false },
);

export function createAlertEpisodes({ connection }: Database): AlertEpisodes {
  const Episodes = connection.model('AlertEpisode', schema);
  return {
    async current(alert, now, quietMs) {
      const $set = {
        episode: { $cond: [{ $gt: ['$expiresAt', new Date(now)] }, '$episode', randomUUID()] },
        expiresAt: new Date(now + quietMs),
      };
      const options = { upsert: true, updatePipeline: true, returnDocument: 'after' } as const;
      return (await Episodes.findByIdAndUpdate(alert, [{ $set }], options).orFail().lean()).episode;
    },
    async end(_id) {
      await Episodes.deleteOne({ _id });
    },
  };
}
