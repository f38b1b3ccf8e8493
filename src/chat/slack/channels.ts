import type { WebClient } from '@slack/web-api';
import type { Clock } from '../../core/clock.ts';

/** Turns a channel's id or `#name` into its id. */
export interface Channels {
  find(written: string): Promise<string | undefined>;
  /** Without asking Slack. */
  known(written: string): string | undefined;
}

/** Slack has no look-up by name. The list is read only as far as needed, and goes on after a 429. */
interface Listing {
  ids: Map<string, string>;
  startedAt: number;
  cursor?: string;
  reading?: Promise<void>;
  finishedAt?: number;
}

const KEEP_MS = 10 * 60_000;
const KEEP_MISS_MS = 60_000;
/** Names are in lower case, so this is never one. An id need have no digit, but `#DEV` is meant as a name. */
const ID = /^(?:#(?=.*\d))?([CDGUW][A-Z0-9_]+)$/;

export function createChannels(web: WebClient, clock: Clock): Channels {
  const fresh = (): Listing => ({ ids: new Map(), startedAt: clock() });
  let listing = fresh();

  async function readPage(into: Listing): Promise<void> {
    try {
      const page = await web.conversations.list({
        types: 'public_channel,private_channel',
        exclude_archived: true,
        limit: 999,
        cursor: into.cursor,
      });
      for (const { id, name } of page.channels ?? []) if (id && name) into.ids.set(name, id);
      into.cursor = page.response_metadata?.next_cursor;
      if (!into.cursor) into.finishedAt = clock();
    } finally {
      into.reading = undefined;
    }
  }

  function known(written: string): string | undefined {
    if (clock() - listing.startedAt > KEEP_MS) listing = fresh();
    return ID.exec(written)?.[1] ?? listing.ids.get(written.replace(/^#/, '').toLowerCase());
  }

  async function find(written: string): Promise<string | undefined> {
    while (!known(written)) {
      if (listing.finishedAt !== undefined) {
        if (clock() - listing.finishedAt < KEEP_MISS_MS) return undefined;
        listing = fresh();
      }
      listing.reading ??= readPage(listing);
      await listing.reading;
    }
    return known(written);
  }

  return { find, known };
}
