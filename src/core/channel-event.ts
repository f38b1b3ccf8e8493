import type { Channel } from './address.ts';

/** A channel was created or renamed, or the bot was added to it. It holds only what the service's event does. */
export interface ChannelEvent {
  /** The same on every delivery. */
  eventId: string;
  kind: 'created' | 'renamed' | 'joined';
  channel: Channel;
  name?: string;
  /** Who did it, by their id on the service. */
  by?: string;
}

/** What the service says when it is asked about such an event. */
export interface ChannelFacts {
  name: string;
  /** Of whoever did it, if they are a full member of the workspace. */
  email?: string;
  /** All that the service knows them by: an app has several ids. */
  ids: string[];
}
