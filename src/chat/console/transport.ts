import type { Messages, Row } from '../../core/console-messages.ts';
import { type Destination, type Posted, type Transport, TransportError } from '../../delivery/transport.ts';
import { directTo, isPrivate } from './audience.ts';
import type { Board } from './board.ts';

/** Only there to keep a runaway publisher from crowding the database. */
const RATE = { key: 'console', limit: 200, windowMs: 1000 };

interface Parts {
  board: Board;
  messages: Messages;
  hasProject(name: string): Promise<boolean>;
  publicUrl: string;
}

export function createTransport({ board, messages, hasProject, publicUrl }: Parts): Transport {
  async function placeOf(to: Destination): Promise<Pick<Row, 'audience' | 'thread' | 'inChannel'>> {
    if ('person' in to) return { audience: directTo(to.project, to.person), inChannel: true };
    if ('channel' in to) {
      if (!(await hasProject(to.channel))) throw new TransportError('unreachable');
      return { audience: to.channel, inChannel: true };
    }
    const first = await messages.find({ id: to.under.thread ?? to.under.id });
    if (!first) throw new TransportError('gone');
    return { audience: first.audience, thread: first.id, inChannel: to.broadcast ?? false };
  }

  return {
    service: 'console',
    post: (to, card, key) =>
      withFaults(async () =>
        posted(await board.add(board.draft(await placeOf(to), { kind: 'card', card }), { key })),
      ),
    update: ({ id }, card) =>
      withFaults(async () => {
        if (!(await board.rewrite(id, { kind: 'card', card }))) throw new TransportError('gone');
      }),
    find: (_to, key) =>
      withFaults(async () => {
        const row = await messages.find({ key });
        // Its post may have ended between storing it and telling the pages.
        return row && posted(await board.announce(row));
      }),
    linkTo: ({ channel, id, thread }) =>
      isPrivate(channel)
        ? undefined
        : `${publicUrl}/p/${encodeURIComponent(channel)}/console#${thread ?? id}`,
    rates: () => [RATE],
  };
}

function posted({ audience, id, thread }: Row): Posted {
  return { channel: audience, id, ...(thread && { thread }) };
}

async function withFaults<Result>(call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (cause) {
    throw cause instanceof TransportError ? cause : new TransportError('unavailable', { cause });
  }
}
