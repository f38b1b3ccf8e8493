import {
  type Activity,
  type ChannelInfo,
  CloudAdapter,
  type ConversationParameters,
  type TeamsChannelAccount,
  TeamsInfo,
  type TeamsPagedMembersResult,
  type TurnContext,
} from 'botbuilder';
import type { BotFrameworkAuthentication, ConnectorClient } from 'botframework-connector';
import type { Person, Place } from '../../core/teams-directory.ts';
import { within } from '../../core/within.ts';
import type { Posted, TransportFault } from '../../delivery/transport.ts';
import type { TeamsSettings } from '../../settings.ts';
import { transportError } from './faults.ts';

/** A thread's conversation id is its channel's, this, and the id of its first message. */
export const THREAD_MARK = ';messageid=';
const TIMEOUT_MS = 10_000;
const ROSTER_PAGE = 500;

export type Outgoing = Partial<Activity>;

/** Every call to Teams. Each rejects with a `TransportError`, and no write is ever retried. */
export interface Connector {
  /** In a channel, a new thread unless one is given. A chat has no threads. */
  send(place: Place, message: Outgoing, thread?: string): Promise<Posted>;
  update(place: Place, posted: Posted, message: Outgoing): Promise<void>;
  remove(place: Place, posted: Posted): Promise<void>;
  openChat(person: Pick<Person, 'id' | 'serviceUrl'>): Promise<Place>;
  member(place: Place, id: string): Promise<TeamsChannelAccount>;
  roster(team: Place, continuation?: string): Promise<TeamsPagedMembersResult>;
  channels(team: Place): Promise<ChannelInfo[]>;
}

interface Call {
  context: TurnContext;
  api: ConnectorClient['conversations'];
  options: { abortSignal: AbortSignal };
}

export function createConnector(
  { appId, tenantId }: TeamsSettings,
  authentication: BotFrameworkAuthentication,
): Connector {
  const adapter = new CloudAdapter(authentication);
  const bot = { id: `28:${appId}`, name: '' };

  async function call<Result>(
    { id, serviceUrl }: Place,
    act: (call: Call) => Promise<Result>,
    missing?: TransportFault,
  ): Promise<Result> {
    const conversation = { id, tenantId, isGroup: false, conversationType: '', name: '' };
    const options = { abortSignal: AbortSignal.timeout(TIMEOUT_MS) };
    const outcome = new Promise<Result>((resolve, reject) => {
      const turn = (context: TurnContext): Promise<void> => {
        const client = context.turnState.get<ConnectorClient>(adapter.ConnectorClientKey);
        return act({ context, api: withoutRetries(client).conversations, options }).then(resolve, reject);
      };
      adapter
        .continueConversationAsync(appId, { channelId: 'msteams', serviceUrl, conversation, bot }, turn)
        .catch(reject);
    });
    try {
      // Signing in and TeamsInfo take no signal.
      const answer = await within(
        TIMEOUT_MS,
        outcome.then((result) => ({ result })),
      );
      if (!answer) throw new Error('Teams did not answer in time.');
      return answer.result;
    } catch (error) {
      throw transportError(error, missing);
    }
  }

  function create(place: Place, parameters: Partial<ConversationParameters>): Promise<string> {
    const channelData = { tenant: { id: tenantId }, ...parameters.channelData };
    const complete = { bot, tenantId, ...parameters, channelData } as ConversationParameters;
    return call(place, async ({ api, options }) => (await api.createConversation(complete, options)).id);
  }

  return {
    async send(place, message, root) {
      const channel = place.id;
      if (place.teamId && !root) {
        const activity = message as Activity;
        const id = await create(place, {
          isGroup: true,
          channelData: { channel: { id: channel } },
          activity,
        });
        return { channel, id: id.slice(id.indexOf(THREAD_MARK) + THREAD_MARK.length) };
      }
      const thread = place.teamId && root;
      const { id } = await call(
        place,
        ({ api, options }) => api.sendToConversation(conversationId(channel, thread), message, options),
        thread ? 'gone' : 'unreachable',
      );
      return thread ? { channel, id, thread } : { channel, id };
    },
    async update(place, { id, thread = id }, message) {
      const conversation = conversationId(place.id, place.teamId && thread);
      await call(
        place,
        ({ api, options }) => api.updateActivity(conversation, id, { ...message, id }, options),
        'gone',
      );
    },
    async remove(place, { id, thread = id }) {
      const conversation = conversationId(place.id, place.teamId && thread);
      await call(place, ({ api, options }) => api.deleteActivity(conversation, id, options), 'gone');
    },
    async openChat({ id, serviceUrl }) {
      return {
        id: await create({ id, serviceUrl }, { isGroup: false, members: [{ id, name: '' }] }),
        serviceUrl,
      };
    },
    // The conversation's own roster, as a shared channel has members who are not in its team.
    member: (place, id) => call(place, ({ context }) => TeamsInfo.getMember(context, id)),
    roster: (team, continuation) =>
      call(team, ({ context }) => TeamsInfo.getPagedTeamMembers(context, team.id, ROSTER_PAGE, continuation)),
    channels: (team) => call(team, ({ context }) => TeamsInfo.getTeamChannels(context, team.id)),
  };
}

function conversationId(channel: string, thread: string | undefined): string {
  return thread ? channel + THREAD_MARK + thread : channel;
}

/** The client repeats a post whose reply was lost, and waits out a 429 unseen. No option turns that off. */
function withoutRetries(connector: ConnectorClient): ConnectorClient {
  const { client } = connector as unknown as {
    client: { pipeline: { removePolicy(which: { phase: 'Retry' }): void } };
  };
  client.pipeline.removePolicy({ phase: 'Retry' });
  return connector;
}
