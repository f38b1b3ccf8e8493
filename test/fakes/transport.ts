import type { ChatService } from '../../src/core/address.ts';
import {
  type Destination,
  type Posted,
  type RateRule,
  type Transport,
  TransportError,
} from '../../src/delivery/transport.ts';
import type { Card } from '../../src/views/card.ts';

interface FakeMessage extends Posted {
  key: string;
  card: Card;
  broadcast?: boolean;
}

export interface FakeCall {
  kind: 'post' | 'update' | 'find';
  channel: string;
  card?: Card;
  at: number;
}

/** Throws to fail a call before it takes effect, or answers `lost` to fail it afterwards. */
type Script = (call: FakeCall) => unknown;

/** A chat service in memory. A private message's channel is `@` and the address. */
export function createFakeTransport(service: ChatService, rates: Transport['rates'] = (): RateRule[] => []) {
  let lastId = 0;
  const channelOf = (to: Destination) =>
    'under' in to ? to.under.channel : 'person' in to ? `@${to.person}` : to.channel;

  async function call<Result>(made: Omit<FakeCall, 'at'>, effect: () => Result) {
    const seen = { ...made, at: Date.now() };
    fake.calls.push(seen);
    const verdict = await fake.script(seen);
    if (fake.closed.has(made.channel)) throw new TransportError('unreachable');
    const result = effect();
    if (verdict === 'lost') throw new TransportError('unavailable');
    return result;
  }

  function existing({ id }: Posted) {
    const message = fake.messages.find((candidate) => candidate.id === id);
    if (!message) throw new TransportError('gone');
    return message;
  }

  const transport: Transport = {
    service,
    rates,
    linkTo: ({ channel, id }) => `https://chat.example.com/${channel}/${id}`,
    post: (to, card, key) =>
      call({ kind: 'post', channel: channelOf(to), card }, () => {
        const reply = 'under' in to ? { thread: existing(to.under).id, broadcast: to.broadcast } : {};
        const posted = { channel: channelOf(to), id: String(++lastId), ...reply };
        fake.messages.push({ ...posted, key, card });
        return posted;
      }),
    update: (posted, card) =>
      call({ kind: 'update', channel: posted.channel, card }, () => {
        existing(posted).card = card;
      }),
    find: (to, key) =>
      call({ kind: 'find', channel: channelOf(to) }, () => {
        const found = fake.messages.find((message) => message.key === key);
        return found && { channel: found.channel, id: found.id, thread: found.thread };
      }),
  };

  const fake = {
    transport,
    messages: [] as FakeMessage[],
    calls: [] as FakeCall[],
    closed: new Set<string>(),
    script: (() => undefined) as Script,
    in: (channel: string) => fake.messages.filter((message) => message.channel === channel),
    remove(id: string) {
      fake.messages = fake.messages.filter((message) => message.id !== id);
    },
  };
  return fake;
}
