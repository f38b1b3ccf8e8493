import type { Messages, Row } from '../../core/console-messages.ts';
import { keepEnd, shorten } from '../../text/shorten.ts';
import type { Submission } from '../../views/adaptive-card/index.ts';
import type { Option } from '../../views/card.ts';
import type { Chat, Reply, Speaker } from '../contract.ts';
import { audiencesOf, repliesTo, type Viewer } from './audience.ts';
import type { Board } from './board.ts';
import { type Content, contentOf } from './content.ts';

/** In UTF-8, this many characters always fit a document. */
const MAX_FILE_LENGTH = 5_000_000;
const MAX_ECHO_LENGTH = 300;
const SIGN_IN_LINK = '/login#';

interface Event {
  viewer: Viewer;
  /** Made by the page, which sends the same one again where it got no answer. */
  eventId: string;
  /** The id of the message that was pressed, or written under. */
  message?: string;
}

/** Hands words and presses to the chat, and keeps its replies for the speaker alone. */
export interface Conversation {
  say(text: string, event: Event): Promise<Row | undefined>;
  press(submission: Submission, event: Event): Promise<Row | undefined>;
  search(query: string, viewer: Viewer): Promise<Option[]>;
}

export function createConversation(chat: Chat, messages: Messages, board: Board): Conversation {
  async function sourceOf({ viewer, message }: Event): Promise<{ source?: Row; thread?: string }> {
    const source = message ? await messages.find({ id: message }) : undefined;
    if (!source || !audiencesOf(viewer).includes(source.audience)) return {};
    return { source, thread: source.thread ?? (source.audience === viewer.project ? source.id : undefined) };
  }

  async function keep(
    reply: Reply,
    viewer: Viewer,
    thread?: string,
    said?: string,
  ): Promise<Row | undefined> {
    if (reply.kind === 'none') return undefined;
    const place = { audience: repliesTo(viewer), thread, inChannel: !thread };
    const draft = board.draft(place, { ...toContent(reply), said });
    if (holdsSignInLink(reply, said)) return draft;
    return board.add(draft, reply.kind === 'file' ? { file: keepEnd(reply.text, MAX_FILE_LENGTH) } : {});
  }

  return {
    search: (query, viewer) => chat.search(query, speakerOf({ viewer, eventId: 'search' })),
    async say(text, event) {
      const { thread } = await sourceOf(event);
      return keep(
        await chat.say(text, speakerOf(event, thread)),
        event.viewer,
        thread,
        shorten(text, MAX_ECHO_LENGTH),
      );
    },
    async press({ press, values }, event) {
      const { source, thread } = await sourceOf(event);
      const reply = await chat.press(press, values, speakerOf(event, thread));
      // Any other message is the publisher's to change.
      const successor = source?.audience === repliesTo(event.viewer) && successorOf(contentOf(source), reply);
      return (successor && (await board.rewrite(source.id, successor))) || keep(reply, event.viewer, thread);
    },
  };
}

function speakerOf({ viewer: { email, locale, project }, eventId }: Event, thread?: string): Speaker {
  const channel = { service: 'console', id: project } as const;
  return { email, id: email, locale, channel, thread, eventId: `${email}:${eventId}` };
}

/** What takes the place of the private reply that was pressed, if it has served its purpose. */
function successorOf(pressed: Content, reply: Reply): Content | undefined {
  const { said } = pressed;
  if (reply.kind === 'card' && reply.replaces && !holdsSignInLink(reply))
    return { ...toContent(reply), said };
  if (pressed.kind !== 'form') return undefined;
  if (reply.kind === 'form') return { ...reply, said };
  return reply.kind === 'none' ? { kind: 'sent', title: pressed.form.title, said } : undefined;
}

function toContent(reply: Exclude<Reply, { kind: 'none' }>): Content {
  if (reply.kind === 'form') return reply;
  return { kind: 'card', card: reply.card, ...(reply.kind === 'file' && { file: reply.name }) };
}

/** Such a reply goes to the page that asked for it, and is never stored. */
function holdsSignInLink(reply: Reply, said?: string): boolean {
  return reply.kind === 'card' && JSON.stringify([reply.card, said]).includes(SIGN_IN_LINK);
}
