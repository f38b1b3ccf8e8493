import type { Clock } from '../core/clock.ts';
import type { Log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import { LockHeld } from '../engine/lock.ts';
import type { Links } from '../engine/scope.ts';
import { msg } from '../text/message.ts';
import type { Locale } from '../text/translate.ts';
import type { ViewContext } from '../views/context.ts';
import { decodePress } from '../views/press.ts';
import type { Chat, Speaker } from './contract.ts';
import { home } from './replies/home.ts';
import { type CardReply, notice } from './replies/notice.ts';
import { threadButtons } from './replies/run-buttons.ts';
import { runnableOptions } from './replies/runbooks.ts';
import { answerCommand, answerPress, mayChangeRuns } from './route.ts';
import type { Visit } from './visit.ts';
import { parseCommand } from './words/parse.ts';

export interface ChatOptions extends Pick<Visit, 'services' | 'delivery' | 'notes'>, Links {
  /** For those whose service doesn't tell their language. */
  locale: Locale;
  log: Log;
  clock: Clock;
}

/** The words and buttons of every surface. Rights and the audit log are the services' business. */
export function createChat({ services, delivery, notes, urlOf, locale, log, clock }: ChatOptions): Chat {
  function viewFor(speaker: Speaker): ViewContext {
    return { urlOf, locale: speaker.locale ?? locale, now: clock() };
  }

  async function open(speaker: Speaker): Promise<Visit> {
    const caller = await services.callers.identify(speaker, speaker.channel.service);
    return { services, delivery, notes, speaker, caller, view: viewFor(speaker) };
  }

  function report(error: unknown, { channel, eventId }: Speaker): void {
    if (!(error instanceof Refusal)) log.error({ err: error, channel, eventId }, 'A request in chat failed');
  }

  async function explain(error: unknown, speaker: Speaker, mayHaveActed: boolean): Promise<CardReply> {
    report(error, speaker);
    const view = viewFor(speaker);
    if (!(error instanceof Refusal))
      return notice(view, msg(mayHaveActed ? 'chat.faultCheckStatus' : 'chat.faultTryAgain'), 'danger');
    const buttons = error instanceof LockHeld ? await threadButtons({ delivery, view }, error.holder) : [];
    return notice(view, error.reason, 'attention', buttons);
  }

  return {
    async say(text, speaker) {
      let mayHaveActed = false;
      try {
        const { channel, thread } = speaker;
        const [visit, threadRun] = await Promise.all([
          open(speaker),
          thread === undefined ? undefined : delivery.runOfThread(channel, thread),
        ]);
        const command = parseCommand(text, threadRun !== undefined);
        mayHaveActed = mayChangeRuns(command);
        return await answerCommand({ ...visit, threadRun }, command);
      } catch (error) {
        return explain(error, speaker, mayHaveActed);
      }
    },

    async press(text, values, speaker) {
      const press = decodePress(text);
      if (!press) return notice(viewFor(speaker), msg('chat.unknownButton'), 'attention');
      return open(speaker)
        .then((visit) => answerPress(visit, press, values))
        .catch((error: unknown) => explain(error, speaker, mayChangeRuns(press)));
    },

    search: (query, speaker) =>
      open(speaker)
        .then((visit) => runnableOptions(visit, query))
        .catch((error: unknown) => {
          report(error, speaker);
          return [];
        }),

    noteChannel: (event) => services.incidents.note(event),

    home: (speaker) =>
      open(speaker)
        .then(home)
        .catch(async (error: unknown) => (await explain(error, speaker, false)).card),
  };
}
