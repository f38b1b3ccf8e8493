import type { Agenda } from 'agenda';
import type { ChatSurface } from '../chat/contract.ts';
import type { Delivery } from '../delivery/index.ts';
import { DEFAULT_TIMING } from '../runner/options.ts';
import type { TriggerContext } from '../services/triggers/context.ts';
import { createAlertEpisodes } from '../store/alert-episodes.ts';
import { createErrands } from '../store/errands.ts';
import { createTriggerWork, type TriggerWork } from '../triggers/index.ts';
import type { Base } from './parts.ts';

interface Neighbours {
  context: TriggerContext;
  agenda: Agenda;
  delivery: Delivery;
  surfaces: readonly ChatSurface[];
}

export function wireTriggers(
  { settings, database, urlOf, log }: Base,
  { context, agenda, delivery, surfaces }: Neighbours,
  sweepMs = DEFAULT_TIMING.sweep,
): TriggerWork {
  return createTriggerWork({
    ...context,
    episodes: createAlertEpisodes(database),
    handovers: createErrands(database, 'handover'),
    announce: delivery.announce,
    describeChannel: async (event) =>
      surfaces.find(({ transport }) => transport.service === event.channel.service)?.describeChannel?.(event),
    allowedOrigins: settings.httpAllow,
    locale: settings.locale,
    agenda,
    sweepMs,
    urlOf,
    log,
  });
}
