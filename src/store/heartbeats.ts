import { Schema } from 'mongoose';
import type { Database } from './database.ts';

/** All on the database's clock, so that the processes' clocks need not agree. */
export interface Heartbeats {
  beat(processId: string): Promise<void>;
  /** Milliseconds since its last beat; undefined once it has said goodbye. */
  silence(processId: string): Promise<number | undefined>;
  remove(processId: string): Promise<void>;
}

const schema = new Schema({ _id: String, beatAt: Date }, { collection: 'processes', versionKey: false });

export function createHeartbeats({ connection }: Database): Heartbeats {
  const Process = connection.model('Process', schema);
  return {
    async beat(_id) {
      await Process.updateOne({ _id }, { $currentDate: { beatAt: true } }, { upsert: true });
    },
    async silence(_id) {
      const [found] = await Process.aggregate<{ silence: number }>()
        .match({ _id })
        .project({ silence: { $subtract: ['$$NOW', '$beatAt'] } });
      return found?.silence;
    },
    async remove(_id) {
      await Process.deleteOne({ _id });
    },
  };
}
