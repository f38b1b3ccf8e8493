import { WebClient } from '@slack/web-api';
import type { Clock } from '../../core/clock.ts';
import type { Log } from '../../core/log.ts';
import { createPending } from '../../core/pending.ts';
import { Refusal } from '../../core/refusal.ts';
import { within } from '../../core/within.ts';
import type { SlackSettings } from '../../settings.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import type { Locale } from '../../text/translate.ts';
import type { Chat, ChatSurface } from '../contract.ts';
import { createAcknowledgingApp } from './acknowledging.ts';
import { clientOptions, sdkLogger, tokenError } from './api.ts';
import { describeChannel, listenToChannels } from './channel-events.ts';
import type { SlackContext } from './context.ts';
import { listenToPeople } from './listeners.ts';
import { createPeople } from './people.ts';
import { createWayIn } from './receivers.ts';
import { createTransport } from './transport.ts';
import { createWorkspace } from './workspace.ts';

export interface SlackOptions {
  settings: SlackSettings;
  chat: Chat;
  locale: Locale;
  log: Log;
  clock: Clock;
  answerWithinMs?: number;
}

/** Slack waits 3 s for an acknowledgement, and the network needs its share. */
const NETWORK_MS = 800;
const ACK_WAIT_MS = 3000 - NETWORK_MS;
/** How long a silent Slack may hold up each part of starting and stopping. */
const PATIENCE_MS = 3000;

export function createSlack({
  settings,
  chat,
  locale,
  log,
  clock,
  answerWithinMs = ACK_WAIT_MS,
}: SlackOptions): ChatSurface {
  const web = new WebClient(settings.botToken, clientOptions(settings, log));
  const workspace = createWorkspace(web);
  const people = createPeople(web, workspace, clock);
  const slack: SlackContext = { web, workspace, people, locale, log, clock, answerWithinMs };
  const wayIn = createWayIn(settings, log, answerWithinMs + NETWORK_MS);
  const pending = createPending();

  const boltOptions = {
    receiver: wayIn.receiver,
    logger: sdkLogger(log),
    clientOptions: clientOptions(settings, log),
    // Given a token instead, Bolt asks Slack about it before it acknowledges anything.
    authorize: async () => ({ botToken: settings.botToken }),
    ignoreSelf: false,
    convoStore: false as const,
  };
  const app = createAcknowledgingApp(boltOptions, pending, log);
  listenToPeople(app, slack, chat);
  listenToChannels(app, slack, chat);

  /** Only a refused token stops the start. An outage mends itself. */
  async function signIn(attempt: Promise<unknown>, refusal: MessageKey): Promise<void> {
    try {
      await within(PATIENCE_MS, attempt);
    } catch (err) {
      const code = tokenError(err);
      if (!code) return log.warn({ err }, 'Slack is not answering. The bot starts, and keeps trying.');
      await wayIn.close?.();
      throw new Refusal('invalid', msg(refusal, { code }));
    }
  }

  return {
    transport: createTransport(slack),
    router: wayIn.router,
    describeChannel: (event) => describeChannel(slack, event),
    async start() {
      await signIn(workspace.load(), 'slack.badBotToken');
      if (wayIn.open) await signIn(wayIn.open(), 'slack.badAppToken');
    },
    async stop() {
      // Acknowledgements go out on the socket, so it stays open for what is under way.
      await within(PATIENCE_MS, pending.drained());
      await wayIn.close?.();
    },
  };
}
