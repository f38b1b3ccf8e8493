import type { PinnedRun } from '../engine/plan.ts';
import { isFinal } from '../engine/run-state.ts';
import type { OutboxMessage } from '../store/outbox.ts';
import type { RunStore } from '../store/run-store.ts';
import type { Card } from '../views/card.ts';
import type { ViewContext } from '../views/context.ts';
import { fitCard } from '../views/fit.ts';
import { runCard } from '../views/run/card.ts';
import {
  asDiverted,
  cleanupNotice,
  endNotice,
  messageNotice,
  pageFailedNotice,
  undeliveredNotice,
  withThreadLink,
} from '../views/run/notices.ts';
import { calledInTest } from '../views/run/rehearsal.ts';
import { waitNotice } from '../views/run/wait-notice.ts';
import { footnote, say } from '../views/run/words.ts';
import { emailsOf, localeOfPerson } from './addressing.ts';
import { callersOf, changeAt, runAt, storyOf } from './history.ts';
import type { Runtime } from './options.ts';

export interface Composed {
  card: Card;
  /** `open`: it may change again. `resolved`: it asked for something that nobody needs to do any more. */
  state: 'open' | 'resolved' | 'final';
}

/** What a message should show now; undefined if its subject has been removed, or its reader has. */
export async function compose(
  runtime: Runtime,
  message: OutboxMessage,
  threadUrl: string | undefined,
): Promise<Composed | undefined> {
  const { to, divertedTo, service, project, subject, thread } = message;
  if (await isForFormerMember(runtime, message)) return undefined;
  const locale = await localeOfPerson(runtime, to.kind === 'person' ? to.person : divertedTo);
  const context = { locale, now: runtime.clock(), urlOf: runtime.urlOf };
  const composed = await contentOf(runtime, message, threadUrl, context);
  if (!composed || service !== 'mail') return composed;

  const run = subject.kind === 'announcement' ? undefined : thread;
  const label = say(context, run ? 'inbox.openRun' : 'inbox.openConsole');
  return { ...composed, card: withLink(composed.card, label, runtime.pageOf(project, run)) };
}

function withLink(card: Card, label: string, url: string): Card {
  return { ...card, blocks: [...card.blocks, { type: 'buttons', buttons: [{ label, url }] }] };
}

async function contentOf(
  runtime: Runtime,
  message: OutboxMessage,
  threadUrl: string | undefined,
  context: ViewContext,
): Promise<Composed | undefined> {
  if (message.subject.kind === 'announcement')
    return announcementOf(runtime, message.run, message.subject.missed, context);
  const family = await runtime.store.reader.readFamily(message.run);
  if (!family) return undefined;
  const { status } = family.run;

  if (message.subject.kind === 'card') {
    const card = runCard(family, context, await calledInTest(family, runtime.store.reader.readFamily));
    const state = isFinal(status) ? 'final' : 'open';
    return { state, card: message.divertedTo ? asDiverted(card, context) : card };
  }
  const notice = await noticeOf(runtime.store, family, message, context);
  if (!notice) return undefined;
  return {
    ...notice,
    card: threadUrl ? withThreadLink(notice.card, threadUrl, context) : notice.card,
  };
}

async function announcementOf(
  { announcements }: Runtime,
  id: string,
  missed: string | undefined,
  context: ViewContext,
): Promise<Composed | undefined> {
  const card = (await announcements.get(id))?.[context.locale];
  if (!card) return undefined;
  const why = footnote(missed && say(context, 'inbox.toAdminsInstead', { channel: missed }));
  return { state: 'final', card: fitCard({ ...card, blocks: [why, ...card.blocks] }) };
}

async function noticeOf(
  store: RunStore,
  pinned: PinnedRun,
  { subject }: OutboxMessage,
  context: ViewContext,
): Promise<Composed | undefined> {
  const final = (card: Card): Composed => ({ card, state: 'final' });
  if (subject.kind === 'undelivered') return final(undeliveredNotice(pinned, subject.channel, context));
  if (!('seq' in subject)) return final(endNotice(pinned, context));
  if (subject.kind !== 'change') {
    const story = await storyOf(store, pinned, subject.seq);
    return (
      story && { card: waitNotice(story, subject.kind, context), state: story.closedBy ? 'resolved' : 'open' }
    );
  }
  const change = await changeAt(store, pinned.run.header.id, subject);
  switch (change?.type) {
    case 'notified':
      return final(messageNotice(pinned, change.message, context));
    case 'page_failed':
      return final(pageFailedNotice(pinned, change.error, context));
    case 'failure_passed': {
      const run = await runAt(store, pinned.run, subject);
      return final(cleanupNotice({ ...pinned, run }, change.step, await callersOf(store, run), context));
    }
    default:
      return undefined;
  }
}

/** A message may have waited out an outage, and its addressee left the project meanwhile. */
async function isForFormerMember(runtime: Runtime, { project, to, posted }: OutboxMessage): Promise<boolean> {
  if (posted || to.kind !== 'person') return false;
  return (await emailsOf(runtime, project, { roles: [], members: [to.person] })).length === 0;
}
