import { createDelivery, type Delivery } from '../delivery/index.ts';
import type { DeliveryTiming } from '../delivery/options.ts';
import { notificationUrl } from '../services/inbox.ts';
import type { Base } from './parts.ts';

export function wireDelivery(base: Base, timing?: Partial<DeliveryTiming>): Delivery {
  const { settings, publicUrl, database, records, runStore, urlOf, clock, log } = base;
  return createDelivery({
    store: runStore,
    directory: { membersAmong: records.members.list },
    locale: settings.locale,
    retentionDays: settings.retentionDays,
    mail: settings.mail,
    pageOf: (project, run) => notificationUrl(publicUrl, project, run),
    database,
    urlOf,
    clock,
    log,
    timing,
  });
}
