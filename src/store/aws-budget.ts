import { Schema } from 'mongoose';
import type { Clock } from '../core/clock.ts';
import type { Database } from './database.ts';

const BURST = 30;
const REFILL_MS = 2000;

/** A token bucket as one number: the moment at which it will be full again. */
const bucket = new Schema({ _id: String, fullAt: Number }, { collection: 'aws_budgets', versionKey: false });

interface Budget {
  /** Takes one call if `leave` others remain. Gives 0, or else the milliseconds until that would work. */
  take(account: string, leave: number): Promise<number>;
}

/** How many `aws` steps each AWS account may start, across all processes. */
export function createAwsBudget({ connection }: Database, clock: Clock): Budget {
  const buckets = connection.model('AwsBudget', bucket);
  return {
    async take(account, leave) {
      const now = clock();
      const latest = now + (BURST - leave - 1) * REFILL_MS;
      // The ceiling keeps a clock that once ran ahead from closing the account until it has caught up.
      const ceiling = now + BURST * REFILL_MS;
      const fullAt = { $min: [{ $max: ['$fullAt', now] }, ceiling] };
      const taken = { $cond: [{ $lte: [fullAt, latest] }, REFILL_MS, 0] };
      const before = await buckets
        .findByIdAndUpdate(account, [{ $set: { fullAt: { $add: [fullAt, taken] } } }], {
          upsert: true,
          updatePipeline: true,
          returnDocument: 'before',
        })
        .lean();
      return Math.max(0, Math.min(before?.fullAt ?? now, ceiling) - latest);
    },
  };
}
