import { createDelivery, type Delivery } from '../delivery/index.ts';
import type { DeliveryTiming } from '../delivery/options.ts';
import type { Base } from './parts.ts';

export function wireDelivery(base: Base, timing?: Partial<DeliveryTiming>): Delivery {
  const { settings, database, records, runStore, urlOf, clock, log } = base;
  return createDelivery({
    store: runStore,
    directory: { membersAmong: records.members.list },
    locale: settings.locale,
    retentionDays: settings.retentionDays,
    database,
    urlOf,
    clock,
    log,
    timing,
  });
}
