import type { mongo } from 'mongoose';

export async function expireChatNotes(db: mongo.Db): Promise<void> {
  await db.collection('chat_notes').createIndex({ writtenAt: 1 }, { expireAfterSeconds: 86_400 });
}
