import { localUrl } from '../api/server.ts';
import { createOperator, type Operator } from '../services/operator.ts';
import { readSettings } from '../settings.ts';
import { withInstallation } from './installation.ts';

export function asOperator<Result>(work: (operator: Operator) => Promise<Result>): Promise<Result> {
  return withInstallation(readSettings(process.env), async ({ settings, records }) => {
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
