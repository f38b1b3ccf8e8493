import './offline.ts';
import { EventEmitter, once } from 'node:events';
import { startApp } from '../../src/app.ts';
import { onCrashPoint } from '../../src/runner/crash-points.ts';
import { readSettings } from '../../src/settings.ts';

// The program that bot-process.ts starts. It obeys its parent, and ends with it.
const holds = new Set<string>();
const events = new EventEmitter().setMaxListeners(0);
process.on('disconnect', () => process.exit());

onCrashPoint((point, { runbook }) => {
  const hold = `${point} ${runbook}`;
  if (!holds.has(hold)) return undefined;
  process.send!({ reached: hold });
  return once(events, 'release').then(() => undefined);
});

const app = await startApp(readSettings(process.env), { timing: JSON.parse(process.argv[2]!) });

process.on('message', async ({ hold, release, stop }: any) => {
  if (hold) {
    holds.add(hold);
    process.send!({ holding: hold });
  }
  if (release) {
    holds.clear();
    events.emit('release');
  }
  if (stop) {
    await app.stop();
    process.exit();
  }
});
process.send!({ url: app.url });
