import type { Notes } from '../core/chat-notes.ts';
import type { Database } from './database.ts';
import { isDuplicate } from './insert.ts';

export function createChatNotes({ db }: Database): Notes {
  const notes = db.collection<{ _id: string; text: string; writtenAt: Date }>('chat_notes');
  return {
    async add(_id, text) {
      try {
        // The index that removes notes goes by the real time.
        await notes.insertOne({ _id, text, writtenAt: new Date() });
        return true;
      } catch (error) {
        if (isDuplicate(error)) return false;
        throw error;
      }
    },
    get: async (_id) => (await notes.findOne({ _id }))?.text,
  };
}
