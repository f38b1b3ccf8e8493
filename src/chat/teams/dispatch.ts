import { CardFactory } from 'botbuilder';
import type { JsonObject } from '../../core/json.ts';
import { createPending } from '../../core/pending.ts';
import { within } from '../../core/within.ts';
import { msg } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import { cached } from '../cached.ts';
import { notice } from '../replies/notice.ts';
import { type Incoming, type Turn, turnOf } from './activity.ts';
import { noteChannel } from './channel-events.ts';
import { type Answer, createConversation } from './conversation.ts';
import type { Parts } from './parts.ts';
import type { People } from './people.ts';
import type { Places } from './places.ts';
import { createReplies } from './replies.ts';

/** After 5 s the person sees an error, and Teams may send the press again. */
const INVOKE_MS = 4000;
const REDELIVERY_MS = 120_000;

export interface Dispatcher {
  /** Resolves only once what the activity does is stored. A press gives the body of the response. */
  take(activity: Incoming): Promise<JsonObject | undefined>;
  /** Waits for what has been taken and is not finished. */
  drain(): Promise<void>;
}

export function createDispatcher(parts: Parts, people: People, places: Places): Dispatcher {
  const { directory, clock, locale, log, answerWithinMs = INVOKE_MS } = parts;
  const replies = createReplies(parts, people, places);
  const conversation = createConversation(parts, people, replies);
  // These keep a reply from being sent twice. That an event acts once, in any process, is `Chat`'s care.
  const events = cached<void>(REDELIVERY_MS, clock);
  const presses = cached<Answer>(REDELIVERY_MS, clock);
  const pending = createPending();

  /** For work that may outlast the request, and so has nobody to reject to. */
  function detach<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return pending
      .track(work)
      .catch((err: unknown) => void log.error({ err }, 'Could not handle an activity from Teams'));
  }

  async function onInstallation({ action }: Incoming, turn: Turn): Promise<void> {
    const { id, teamId = id } = turn.place;
    // Removal from one private channel leaves the rest of its team as it is.
    if (action?.startsWith('remove')) return places.forget(id);
    await places.remember(turn.place);
    if (action === 'add' && (await directory.claimGreeting(teamId))) {
      void detach(replies.inPublic(msg(turn.isPersonal ? 'teams.helloPersonal' : 'teams.hello'), turn));
    }
  }

  async function onMessage(activity: Incoming, turn: Turn): Promise<void> {
    await remember(turn);
    const reply = await conversation.hear(activity, turn);
    void detach(conversation.answer(reply, turn));
  }

  /** Mending a typo must not repeat a run, and nobody may be left to think that it gave an order. */
  async function onUpdate({ channelData }: Incoming, turn: Turn): Promise<void> {
    if (channelData?.eventType !== 'editMessage') return;
    void detach(conversation.answer(notice({ locale: turn.locale ?? locale }, msg('chat.edited')), turn));
  }

  /** If the database is away, the person is still owed an answer that says so. */
  async function remember({ place }: Turn): Promise<void> {
    await places
      .remember(place)
      .catch((err: unknown) => log.warn({ err }, 'Could not store a Teams conversation'));
  }

  async function onPress(activity: Incoming, turn: Turn): Promise<Answer> {
    let isLate = false;
    const work = remember(turn).then(() => conversation.press(activity, turn, () => isLate));
    const answer = await within(
      answerWithinMs,
      detach(work).then((result) => ({ result })),
    );
    isLate = !answer;
    return (
      answer?.result ?? {
        notice: translate(msg(isLate ? 'teams.stillWorking' : 'teams.replyLost'), turn.locale ?? locale),
      }
    );
  }

  /** By the activity's type. News of a team's channels comes as `conversationUpdate`. */
  const handlers = new Map<string, (activity: Incoming, turn: Turn) => Promise<void>>([
    ['message', onMessage],
    ['messageUpdate', onUpdate],
    ['installationUpdate', onInstallation],
    ['conversationUpdate', (activity, turn) => noteChannel(parts, places, activity, turn)],
  ]);

  return {
    async take(activity) {
      const turn = turnOf(activity);
      if (activity.type === 'invoke' && activity.name === 'adaptiveCard/action') {
        return invokeResponse(await presses(turn.eventId, () => onPress(activity, turn)));
      }
      const handle = handlers.get(activity.type);
      // An edit has the id of its message.
      if (handle)
        await pending.track(events(`${activity.type} ${turn.eventId}`, () => handle(activity, turn)));
      return undefined;
    },
    drain: pending.drained,
  };
}

function invokeResponse(answer: Answer): JsonObject {
  return 'card' in answer
    ? { statusCode: 200, type: CardFactory.contentTypes.adaptiveCard, value: answer.card }
    : { statusCode: 200, type: 'application/vnd.microsoft.activity.message', value: answer.notice };
}
