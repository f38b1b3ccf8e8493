import { localUrl } from '../api/server.ts';
import { createOperator, type Operator } from '../services/operator.ts';
import { readSettings } from '../settings.ts';
import { msg } from '../text/message.ts';
import { isUsed, placeOf, withInstallation } from './installation.ts';
import { printAside, say } from './output.ts';

export function asOperator<Result>(work: (operator: Operator) => Promise<Result>): Promise<Result> {
  return withInstallation(readSettings(process.env), async (installation) => {
    const { settings, records } = installation;
    if (!(await isUsed(installation))) printAside(say(msg('cli.settingUp', { place: placeOf(settings) })));
    const operator = createOperator({
      ...records,
      clock: Date.now,
      publicUrl: settings.publicUrl ?? localUrl(settings.host, settings.port),
      maxCommandTimeoutSeconds: settings.maxCommandTimeoutSeconds,
    });
    await operator.setUp(settings.admins);
    return work(operator);
  });
}
