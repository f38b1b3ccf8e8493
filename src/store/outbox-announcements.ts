import type { Database } from './database.ts';

/** What each announcement says now. Its copies in the outbox all read it from here. */
export interface Announcements<Content> {
  put(id: string, content: Content, expiresAt: Date): Promise<void>;
  get(id: string): Promise<Content | undefined>;
}

export function createAnnouncements<Content>({ db }: Database): Announcements<Content> {
  const stored = db.collection<{ _id: string; json: string; expiresAt: Date }>('announcements');
  return {
    async put(_id, content, expiresAt) {
      await stored.replaceOne({ _id }, { json: JSON.stringify(content), expiresAt }, { upsert: true });
    },
    async get(_id) {
      const found = await stored.findOne({ _id });
      return found ? JSON.parse(found.json) : undefined;
    },
  };
}
