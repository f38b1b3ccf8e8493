import { createHttpApp } from './api/index.ts';
import { limitRates } from './api/rate-limit.ts';
import { listen } from './api/server.ts';
import { webRouter } from './api/web.ts';
import { wireActions } from './app/actions.ts';
import { type ChatOverrides, wireChat } from './app/chat.ts';
import { wireDelivery } from './app/delivery.ts';
import { logFollower, secretsIn } from './app/log.ts';
import { wireMetrics } from './app/metrics.ts';
import type { Base } from './app/parts.ts';
import { wireTriggers } from './app/triggers.ts';
import type { Clock } from './core/clock.ts';
import { createLog, type Log } from './core/log.ts';
import type { DeliveryTiming } from './delivery/options.ts';
import { createRunner, type Runner } from './runner/index.ts';
import type { Timing } from './runner/options.ts';
import { createServices, type Services } from './services/index.ts';
import { runUrl } from './services/links.ts';
import { auditFollower, createCatalog, figuresFollower } from './services/runs/followers.ts';
import type { TriggerContext } from './services/triggers/context.ts';
import type { Settings } from './settings.ts';
import { createAgenda } from './store/agenda.ts';
import { type Database, openDatabase } from './store/database.ts';
import { assertOriginal } from './store/origin.ts';
import { isAnswering } from './store/ping.ts';
import { createRecords } from './store/records.ts';
import { createRunStore } from './store/run-store.ts';
import { secretKeyFor } from './store/secret-key.ts';
import type { TriggerWork } from './triggers/index.ts';

export interface App {
  /** Where it listens, which may not be its public address. */
  url: string;
  services: Services;
  runner: Runner;
  triggers: TriggerWork;
  database: Database;
  stop(): Promise<void>;
}

export interface Overrides extends ChatOverrides {
  clock?: Clock;
  log?: Log;
  timing?: Partial<Timing>;
  deliveryTiming?: Partial<DeliveryTiming>;
}

type Stop = () => unknown;

/** Parts stop in the reverse order of their starting, also when a later one fails to start. */
export async function startApp(settings: Settings, overrides: Overrides = {}): Promise<App> {
  const log = overrides.log ?? createLog(settings.logLevel, secretsIn(settings));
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
  { clock = Date.now, log, ...overrides }: Overrides & { log: Log },
  onStop: (stop: Stop) => void,
): Promise<Omit<App, 'stop'>> {
  const { locale, proxies, pauseExpirySeconds, retentionDays, maxCommandTimeoutSeconds } = settings;
  const secretKey = await secretKeyFor(settings);
  // The port first: it is the likeliest thing to be wrong, and the cheapest to find out.
  const server = await listen(settings.host, settings.port);
  onStop(server.close);
  const publicUrl = settings.publicUrl ?? server.url;
  const urlOf: Base['urlOf'] = (run) => runUrl(publicUrl, run);

  const database = await openDatabase(settings, log);
  onStop(database.close);
  await assertOriginal(database, settings);
  const records = createRecords(database, secretKey, settings.oldSecretKey);
  const runStore = createRunStore(database, records.versions.definitionsOf, log);
  const base: Base = { settings, publicUrl, urlOf, database, records, runStore, clock, log, onStop };

  const delivery = wireDelivery(base, overrides.deliveryTiming);
  const metrics = wireMetrics(base);
  const agenda = createAgenda(database, log);
  const runner = createRunner({
    store: runStore,
    catalog: createCatalog(records),
    actions: metrics.counting(wireActions(base)),
    followers: [
      auditFollower(records),
      figuresFollower(records),
      delivery.follower,
      metrics.follower,
      logFollower(log),
    ],
    timing: overrides.timing,
    agenda,
    urlOf,
    clock,
    log,
    pauseExpirySeconds,
    retentionDays,
  });
  const context: TriggerContext = {
    ...records,
    runner,
    runStore,
    clock,
    publicUrl,
    maxCommandTimeoutSeconds,
    chatServices: [...(['slack', 'teams'] as const).filter((service) => settings[service]), 'console'],
    wakeTriggers: () => void triggers.sweep(),
  };
  const services = createServices(context);
  await services.operator.setUp(settings.admins);
  const surfaces = await wireChat(base, services, delivery, overrides);
  const triggers = wireTriggers(base, { context, agenda, delivery, surfaces }, overrides.timing?.sweep);

  onStop(delivery.stop);
  delivery.start(surfaces.map(({ transport }) => transport));
  onStop(runner.stop);
  await runner.start();
  onStop(triggers.stop);
  await triggers.start();
  onStop(() => agenda.stop());
  await agenda.start();

  const routers = [
    metrics.handler,
    limitRates(clock, locale),
    ...surfaces.flatMap(({ router }) => router ?? []),
    ...triggers.routers,
    webRouter(),
  ];
  server.serve(
    createHttpApp({
      services,
      publicUrl,
      locale,
      log,
      routers,
      proxies,
      isReady: () => isAnswering(database),
    }),
  );
  // The doors close first, and together: the server waits for the requests that a surface holds open.
  onStop(() => Promise.all([server.close(), ...surfaces.map((surface) => surface.stop())]));
  await Promise.all(surfaces.map((surface) => surface.start()));
  return { url: server.url, services, runner, triggers, database };
}
