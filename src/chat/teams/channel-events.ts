import type { ChannelEvent, ChannelFacts } from '../../core/channel-event.ts';
import type { Incoming, Turn } from './activity.ts';
import { hasFault } from './faults.ts';
import type { Parts } from './parts.ts';
import type { People } from './people.ts';
import type { Places } from './places.ts';

const KINDS = new Map<unknown, ChannelEvent['kind']>([
  ['channelCreated', 'created'],
  ['channelRenamed', 'renamed'],
]);

/** News of a standard channel comes in General. Of a private one, the bot hears only once it is added there. */
export async function noteChannel(
  { chat }: Parts,
  places: Places,
  activity: Incoming,
  turn: Turn,
): Promise<void> {
  const { channelData, membersAdded, recipient } = activity;
  const isAdded = membersAdded?.some(({ id }) => id === recipient.id);
  const kind = KINDS.get(channelData?.eventType) ?? (isAdded ? 'joined' : undefined);
  if (!kind || !turn.place.teamId) return;
  const id = channelData?.channel?.id ?? channelData?.settings?.selectedChannel?.id ?? turn.place.id;
  await places.remember({ ...turn.place, id });
  const name = channelData?.channel?.name ?? undefined;
  await chat.noteChannel({
    eventId: turn.eventId,
    kind,
    channel: { service: 'teams', id },
    name,
    by: turn.from,
  });
}

export async function describeChannel(
  { connector, directory }: Parts,
  people: People,
  { channel, name: told, by }: ChannelEvent,
): Promise<ChannelFacts | undefined> {
  const place = await directory.place(channel.id);
  if (!place?.teamId) return undefined;
  const team = { ...place, id: place.teamId };
  const name = told ?? (await connector.channels(team)).find(({ id }) => id === channel.id)?.name;
  if (!name) return undefined;
  if (by === undefined) return { name, ids: [] };
  // An app is no member of the team.
  const email = await people.identify(place, by).catch((error: unknown) => {
    if (!hasFault(error, 'unreachable')) throw error;
    return undefined;
  });
  return { name, email, ids: [by] };
}
