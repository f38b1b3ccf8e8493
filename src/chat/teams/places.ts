import { LRUCache } from 'lru-cache';
import type { Person, Place } from '../../core/teams-directory.ts';
import { cached } from '../cached.ts';
import { hasFault, unreachable } from './faults.ts';
import type { Parts } from './parts.ts';

const CHANNELS_MS = 60_000;
const CHAT_MS = 3_600_000;

export interface Places {
  /** Notes a place that an authenticated activity came from, as its service URL can change. */
  remember(place: Place): Promise<void>;
  forget(id: string): Promise<void>;
  /** By id, or by `#name` among the standard channels of the bot's teams. */
  find(channel: string): Promise<Place>;
  chatWith(person: Pick<Person, 'id' | 'serviceUrl'>): Promise<Place>;
}

export function createPlaces({ connector, directory, clock }: Parts): Places {
  const saved = new LRUCache<string, string>({ max: 5000, ttl: CHANNELS_MS });
  const listings = cached<(Place & { name: string })[]>(CHANNELS_MS, clock);
  const chats = cached<Place>(CHAT_MS, clock);

  async function save(place: Place): Promise<void> {
    if (saved.get(place.id) === place.serviceUrl) return;
    await directory.savePlace(place);
    saved.set(place.id, place.serviceUrl);
  }

  async function channelsOf(team: Place): Promise<(Place & { name: string })[]> {
    try {
      // Teams leaves out the name of General, which each client shows in its own language.
      return (await connector.channels(team)).map(({ id, name }) => ({
        ...team,
        id: id ?? team.id,
        name: name ?? 'General',
      }));
    } catch (error) {
      if (hasFault(error, 'unreachable')) return [];
      throw error;
    }
  }

  return {
    async remember(place) {
      await save(place);
      if (place.teamId) await save({ ...place, id: place.teamId });
    },
    async forget(id) {
      saved.clear();
      await directory.forget(id);
    },
    async find(channel) {
      const known = await directory.place(channel);
      if (known) return known;
      const teams = await directory.teams();
      const listed = await Promise.all(teams.map((team) => listings(team.id, () => channelsOf(team))));
      const wanted = comparable(channel.replace(/^#/, ''));
      const [match, ...others] = listed
        .flat()
        .filter(({ id, name }) => id === channel || comparable(name) === wanted);
      if (!match) throw unreachable(`No team with the app has the channel ${channel}.`);
      if (others.length > 0) throw unreachable(`Several teams have a channel ${channel}; give its id.`);
      const { name: _, ...place } = match;
      await directory.savePlace(place);
      return place;
    },
    async chatWith(person) {
      const chat = await chats(`${person.id} ${person.serviceUrl}`, () => connector.openChat(person));
      await save(chat);
      return chat;
    },
  };
}

function comparable(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}
