import { LOCAL_ADMIN } from '../services/operator.ts';
import { LINK_SECONDS } from '../services/sign-ins.ts';
import { readSettings } from '../settings.ts';
import { msg } from '../text/message.ts';
import { interruptible, onInterrupt } from './interruption.ts';
import { print, say } from './output.ts';

export async function serve(): Promise<void> {
  const settings = readSettings(process.env);
  // It listens to the end, so that a second signal doesn't cut the stop short.
  const signalled = new Promise<void>((resolve) => onInterrupt(resolve));
  const app = await interruptible(async () => (await import('../app.ts')).startApp(settings));
  try {
    const link = settings.admins.length === 0 && (await app.services.operator.localSignInLink());
    print(say(msg('cli.listening', { url: app.url })));
    const email = link ? LOCAL_ADMIN : settings.admins[0];
    if (email) print(say(msg('cli.signInAgain', { email })));
    if (link) print(`${say(msg('cli.signInHere', { seconds: LINK_SECONDS }))}\n${link}`);
    await signalled;
  } finally {
    await app.stop();
  }
  // Agenda leaves a timer behind for each job that it has run, for up to half of that job's lock time.
  process.exit();
}
