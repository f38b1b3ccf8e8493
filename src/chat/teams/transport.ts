import { LRUCache } from 'lru-cache';
import type { Place } from '../../core/teams-directory.ts';
import type { Destination, Posted, RateRule, Transport } from '../../delivery/transport.ts';
import { adaptiveCard } from '../../views/adaptive-card/index.ts';
import type { Card } from '../../views/card.ts';
import type { Outgoing } from './connector.ts';
import { transportError, unreachable } from './faults.ts';
import { cardMessage } from './messages.ts';
import type { Parts } from './parts.ts';
import type { People } from './people.ts';
import type { Places } from './places.ts';

/** Teams allows 7, 8, 60 and 1,800 in a conversation, and 50 in a tenant. The rest is for replies. */
const PER_CONVERSATION = [
  { limit: 6, windowMs: 2000 },
  { limit: 50, windowMs: 30_000 },
  { limit: 1700, windowMs: 3_600_000 },
];
const PER_TENANT: RateRule = { key: 'tenant', limit: 30, windowMs: 1000 };

export function createTransport(
  { settings, connector, locale }: Parts,
  people: People,
  places: Places,
): Transport {
  /** The conversation that a name or an address last led to, so that both count against one limit. */
  const conversations = new LRUCache<string, string>({ max: 5000 });
  /** Replies, by key, whose broadcast copy is still owed. */
  const halfSent = new LRUCache<string, Posted>({ max: 1000 });

  async function draw(card: Card): Promise<Outgoing> {
    const teams = { people: await people.shownIn(card.blocks) };
    return cardMessage(adaptiveCard(card, { locale, teams }), card.summary);
  }

  async function locate(to: Destination): Promise<Place> {
    if (!('person' in to)) return places.find(nameOf(to));
    const person = await people.find(to.person);
    if (!person) throw unreachable('No team with the app has a member with this address.');
    return places.chatWith(person);
  }

  async function post(to: Destination, card: Card, key: string): Promise<Posted> {
    const place = await locate(to);
    conversations.set(nameOf(to), place.id);
    const message = await draw(card);
    if (!('under' in to)) return connector.send(place, message);
    const posted =
      halfSent.get(key) ?? (await connector.send(place, message, to.under.thread ?? to.under.id));
    if (to.broadcast && place.teamId) {
      // Teams can't show one message in both places.
      halfSent.set(key, posted);
      await connector.send(place, message);
      halfSent.delete(key);
    }
    return posted;
  }

  async function update(posted: Posted, card: Card): Promise<void> {
    await connector.update(await places.find(posted.channel), posted, await draw(card));
  }

  return {
    service: 'teams',
    post: (to, card, key) => post(to, card, key).catch(asTransportError),
    update: (posted, card) => update(posted, card).catch(asTransportError),
    remove: (posted) =>
      places
        .find(posted.channel)
        .then((place) => connector.remove(place, posted))
        .catch(asTransportError),
    linkTo: (posted) => linkTo(posted, settings.tenantId),
    rates(call) {
      const name = 'update' in call ? call.update.channel : nameOf('post' in call ? call.post : call.find);
      const conversation = conversations.get(name) ?? name;
      return [
        ...PER_CONVERSATION.map((rule) => ({ key: `${rule.windowMs} ${conversation}`, ...rule })),
        PER_TENANT,
      ];
    },
  };
}

function nameOf(to: Destination): string {
  if ('person' in to) return to.person;
  return 'under' in to ? to.under.channel : to.channel;
}

/** The directory can fail too. */
function asTransportError(error: unknown): never {
  throw transportError(error);
}

function linkTo({ channel, id, thread = id }: Posted, tenantId: string): string | undefined {
  // A bot knows a personal chat by an id of its own, which no client can open.
  if (!channel.startsWith('19:')) return undefined;
  const query = channel.endsWith('@thread.v2')
    ? new URLSearchParams({ context: '{"contextType":"chat"}' })
    : new URLSearchParams({ tenantId, parentMessageId: thread });
  return `https://teams.microsoft.com/l/message/${encodeURIComponent(channel)}/${id}?${query}`;
}
