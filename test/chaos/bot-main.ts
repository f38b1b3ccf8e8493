import '../support/offline.ts';
import { startApp } from '../../src/app.ts';
import { type CrashPoint, onCrashPoint } from '../../src/runner/crash-points.ts';
import { readSettings } from '../../src/settings.ts';
import { authenticationFor } from '../fakes/teams/tokens.ts';
import type { BotOptions, Order } from './bot.ts';
import { removeFencing } from './unfenced.ts';

// The program that bot.ts starts: the whole product, which can be told to signal itself at a crash point.
const { env, teamsUrl, withoutFencing, ...timings }: BotOptions = JSON.parse(process.argv[2]!);
Object.assign(process.env, env);
process.on('disconnect', () => process.exit());
if (withoutFencing) removeFencing();

let armed: { point: CrashPoint; signal: NodeJS.Signals; timer: NodeJS.Timeout } | undefined;

function strike(point?: CrashPoint) {
  const { signal, timer } = armed!;
  armed = undefined;
  clearTimeout(timer);
  process.send!({ struck: { point } });
  process.kill(process.pid, signal);
}

onCrashPoint((point) => void (point === armed?.point && strike(point)));

const app = await startApp(readSettings(process.env), {
  ...timings,
  teamsAuthentication: authenticationFor(teamsUrl),
});

process.on('SIGTERM', () => app.stop().then(() => process.exit()));
process.on('message', async (order: Order) => {
  if ('arm' in order) armed = { ...order.arm, timer: setTimeout(strike, order.arm.patienceMs) };
  else if ('tokenFor' in order)
    process.send!({ token: await app.services.operator.token(order.tokenFor, 'default') });
  else process.send!({ awake: true });
});
process.send!({ url: app.url });
