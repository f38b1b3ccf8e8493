import { randomBytes } from 'node:crypto';
import type { Clock } from '../../core/clock.ts';
import type { Messages, Row } from '../../core/console-messages.ts';
import type { Content } from './content.ts';
import type { Watch } from './watch.ts';

const DAY_MS = 86_400_000;

type Place = Pick<Row, 'audience' | 'thread' | 'inChannel'>;

/** Writes messages, and tells the pages that are watching. */
export interface Board {
  /** A message that is not stored yet. */
  draft(place: Place, content: Content): Row;
  add(draft: Row, extra?: { key?: string; file?: string }): Promise<Row>;
  /** Undefined if the message has expired. */
  rewrite(id: string, content: Content): Promise<Row | undefined>;
  announce(row: Row): Promise<Row>;
}

export function createBoard(messages: Messages, watch: Watch, clock: Clock, retentionDays: number): Board {
  const expiry = (): Date => new Date(clock() + retentionDays * DAY_MS);
  let lastTick = 0;

  async function announce(row: Row): Promise<Row> {
    await messages.announce(row.id);
    watch.nudge();
    return row;
  }

  return {
    announce,
    draft(place, content) {
      const at = clock();
      // Messages of one millisecond keep their order; the random part keeps processes apart.
      lastTick = Math.max(at * 1000, lastTick + 1);
      const id = lastTick.toString(16).padStart(14, '0') + randomBytes(5).toString('hex');
      return { ...place, id, at, revision: 0, content: JSON.stringify(content) };
    },
    add: async ({ revision: _, ...draft }, { key = draft.id, file } = {}) =>
      announce(await messages.save({ ...draft, key, file, expiresAt: expiry() })),
    async rewrite(id, content) {
      const row = await messages.rewrite(id, JSON.stringify(content), expiry());
      return row && announce(row);
    },
  };
}
