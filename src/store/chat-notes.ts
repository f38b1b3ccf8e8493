import { Schema } from 'mongoose';
import type { Database } from './database.ts';
import { isDuplicate } from './insert.ts';

const note = new Schema(
  { _id: String, text: String, writtenAt: Date },
  { collection: 'chat_notes', versionKey: false },
);

interface ChatNotes {
  add(id: string, text: string): Promise<boolean>;
  get(id: string): Promise<string | undefined>;
}

/** What chat remembers between two messages, for all processes. A note never changes, and lasts a day. */
export function createChatNotes({ connection }: Database): ChatNotes {
  const Note = connection.model('ChatNote', note);
  return {
    async add(_id, text) {
      try {
        // The index that removes notes goes by the real time.
        await Note.create({ _id, text, writtenAt: new Date() });
        return true;
      } catch (error) {
        if (isDuplicate(error)) return false;
        throw error;
      }
    },
    get: async (id) => (await Note.findById(id).lean())?.text ?? undefined,
  };
}
