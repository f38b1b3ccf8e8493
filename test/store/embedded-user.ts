// A program that stands in for the bot: it holds the embedded database, and writes once more on Ctrl-C.
import { createLog } from '../../src/core/log.ts';
import { openDatabase } from '../../src/store/database.ts';

const database = await openDatabase({ dataDir: process.argv[2]! }, createLog('silent'));
process.once('SIGINT', async () => {
  await database.connection.collection('notes').insertOne({ text: 'last words' });
  await database.close();
});
process.stdout.write('ready\n');
