import type { ChannelEvent } from '../core/channel-event.ts';
import { digestOf } from '../core/digest.ts';
import type { TriggerContext } from './triggers/context.ts';

export interface Incidents {
  /** Stores the event before anything is asked about it, since its service will not send it again. */
  note(event: ChannelEvent): Promise<void>;
}

export function createIncidents({ channelEvents, clock, wakeTriggers }: TriggerContext): Incidents {
  return {
    async note(event) {
      await channelEvents.add(digestOf(event.channel.service, event.eventId), event, clock());
      wakeTriggers();
    },
  };
}
