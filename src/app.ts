import type { Router } from 'express';
import { createAwsClients } from './actions/aws/clients.ts';
import { createAwsAction } from './actions/aws/index.ts';
import { createHttpAction } from './actions/http/index.ts';
import { createSsmAction } from './actions/ssm/index.ts';
import { createHttpApp } from './api/index.ts';
import { listen } from './api/server.ts';
import type { Clock } from './core/clock.ts';
import { createLog, type Log } from './core/log.ts';
import { createRunner, type Runner } from './runner/index.ts';
import type { Follower, Timing } from './runner/options.ts';
import { createServices, type Services } from './services/index.ts';
import { runUrl } from './services/links.ts';
import { auditFollower, createCatalog, figuresFollower } from './services/runs/followers.ts';
import type { Settings } from './settings.ts';
import { createAgenda } from './store/agenda.ts';
import { createAwsBudget } from './store/aws-budget.ts';
import { type Database, openDatabase } from './store/database.ts';
import { isAnswering } from './store/ping.ts';
import { createRecords } from './store/records.ts';
import { createRunStore } from './store/run-store.ts';
import { secretKeyFor } from './store/secret-key.ts';

export interface App {
  /** Where it listens, which may not be its public address. */
  url: string;
  services: Services;
  runner: Runner;
  database: Database;
  stop(): Promise<void>;
}

export interface Overrides {
  clock?: Clock;
  log?: Log;
  timing?: Partial<Timing>;
}

type Stop = () => unknown;

/** Parts stop in the reverse order of their starting, also when a later one fails to start. */
export async function startApp(settings: Settings, overrides: Overrides = {}): Promise<App> {
  const log = overrides.log ?? createLog(settings.logLevel);
  const stops: Stop[] = [];
  async function stop(): Promise<void> {
    for (const stopPart of stops.splice(0).reverse()) {
      await Promise.resolve()
        .then(stopPart)
        .catch((error: unknown) => log.error({ err: error }, 'A part did not stop cleanly'));
    }
  }
  try {
    return { ...(await wire(settings, { ...overrides, log }, (part) => stops.push(part))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function wire(
  settings: Settings,
  { clock = Date.now, log, timing }: Overrides & { log: Log },
  onStop: (stop: Stop) => void,
): Promise<Omit<App, 'stop'>> {
  const { locale, pauseExpirySeconds, retentionDays, maxCommandTimeoutSeconds } = settings;
  const secretKey = await secretKeyFor(settings);
  // The port first: it is the likeliest thing to be wrong, and the cheapest to find out.
  const server = await listen(settings.host, settings.port);
  onStop(server.close);
  const publicUrl = settings.publicUrl ?? server.url;

  const database = await openDatabase(settings, log);
  onStop(database.close);
  const records = createRecords(database, secretKey);
  const runStore = createRunStore(database, records.versions.definitionsOf, log);

  const http = createHttpAction({ allowedOrigins: settings.httpAllow });
  onStop(http.close);
  const clients = createAwsClients();
  onStop(clients.close);
  const actions = {
    http: http.perform,
    aws: createAwsAction({ clients, budget: createAwsBudget(database, clock) }),
    ssm: createSsmAction({ clients, clock }),
  };

  const followers: Follower[] = [auditFollower(records), figuresFollower(records)];
  const agenda = createAgenda(database, log);
  const runner = createRunner({
    store: runStore,
    catalog: createCatalog(records),
    urlOf: (run) => runUrl(publicUrl, run),
    agenda,
    actions,
    followers,
    clock,
    log,
    timing,
    pauseExpirySeconds,
    retentionDays,
  });
  const services = createServices({
    ...records,
    runner,
    runStore,
    clock,
    publicUrl,
    maxCommandTimeoutSeconds,
  });
  await services.operator.setUp(settings.admins);

  onStop(runner.stop);
  await runner.start();
  onStop(() => agenda.stop());
  await agenda.start();

  const routers: Router[] = [];
  server.serve(
    createHttpApp({ services, publicUrl, locale, log, routers, isReady: () => isAnswering(database) }),
  );
  // Once more, so that it is also the first to stop.
  onStop(server.close);
  return { url: server.url, services, runner, database };
}
