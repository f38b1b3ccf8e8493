import type { People, Recipients } from '../definition/schema/values.ts';
import type { Change, Entry } from '../engine/changes.ts';
import { type PinnedRun, placeOf } from '../engine/plan.ts';
import { isFinal, type RunStatus } from '../engine/run-state.ts';
import type { NotificationKind } from '../store/inbox-preferences.ts';
import type { Subject } from '../store/outbox.ts';
import { type Message, msg } from '../text/message.ts';
import type { When } from './addressing.ts';
import type { Moment } from './history.ts';

/** Something that deserves a notification, and who gets it besides the run's thread. */
export interface News {
  id: string;
  subject: Subject;
  when?: When;
  kind: NotificationKind;
  /** For the inbox: ours, or what a `notify` step says. */
  headline: Message | string;
  urgent?: boolean;
  broadcast?: boolean;
  /** It is no reason to show a quiet run. */
  routine?: boolean;
  to?: People & Partial<Recipients>;
  except?: People;
  /** It names nobody, so whoever started the run is told. */
  forStarter?: boolean;
}

export function newsIn(pinned: PinnedRun, entries: readonly Entry[]): News[] {
  return entries.flatMap(({ seq, at, changes }) =>
    changes.flatMap((change, index) => {
      const news = newsOf(pinned, change, { seq, index });
      return news
        ? [{ ...news, id: `${pinned.run.header.id}:${seq}:${index}`, when: { at, seq, index } }]
        : [];
    }),
  );
}

/** Whether a wait for a person may have ended or moved on. A run that simply runs never says so. */
export function touchesWait(pinned: PinnedRun, entries: readonly Entry[]): boolean {
  return entries.some(({ changes }) =>
    changes.some((change) => {
      if (change.type === 'ending_decided') return change.ending.status !== 'completed';
      if (change.type !== 'step_ended')
        return change.type === 'acted' || change.type === 'approval_escalated';
      const { type } = placeOf(pinned, change.step).step;
      return type === 'approval' || type === 'ask';
    }),
  );
}

function newsOf(pinned: PinnedRun, change: Change, at: Moment): Omit<News, 'id'> | undefined {
  const alarm = { kind: 'failure', urgent: true, broadcast: true, forStarter: true } as const;
  switch (change.type) {
    case 'status_changed':
      return statusNews(pinned, change.status, change.wait?.step, at);
    case 'approval_escalated':
      return {
        subject: { kind: 'escalation', ...at },
        kind: 'approval',
        headline: msg('views.headline_approval', { step: change.step }),
        urgent: true,
        ...askedBy(pinned, change.step, true),
      };
    case 'reminded': {
      const headline = msg('inbox.reminder');
      return {
        subject: { kind: 'reminder', ...at },
        kind: 'reminder',
        headline,
        urgent: true,
        to: change.to,
      };
    }
    case 'notified': {
      const { message: headline, to, broadcast } = change;
      return { subject: { kind: 'change', ...at }, kind: 'notify', headline, to, broadcast };
    }
    case 'failure_passed': {
      const headline = msg('views.cleanupStepFailed', { step: change.step });
      return change.isCleanup ? { ...alarm, subject: { kind: 'change', ...at }, headline } : undefined;
    }
    case 'page_failed':
      return { ...alarm, subject: { kind: 'change', ...at }, headline: msg('views.pageFailed') };
    default:
      return undefined;
  }
}

function statusNews(
  pinned: PinnedRun,
  status: RunStatus,
  step: string | undefined,
  at: Moment,
): Omit<News, 'id'> | undefined {
  const { id, thread } = pinned.run.header;
  if (isFinal(status) && thread.id === id) {
    const failed = status === 'failed';
    const headline = msg(`views.status_${status}`);
    return { subject: { kind: 'end' }, kind: 'failure', headline, routine: !failed, forStarter: failed };
  }
  if (step === undefined) return undefined;
  const wait = { subject: { kind: 'wait', ...at }, urgent: true } as const;
  if (status === 'paused')
    return { ...wait, kind: 'failure', headline: msg('inbox.paused', { step }), forStarter: true };
  const kind = status === 'awaiting_approval' ? 'approval' : 'question';
  const asked = askedBy(pinned, step, false);
  return { ...wait, kind, headline: msg(`views.headline_${kind}`, { step }), forStarter: !asked, ...asked };
}

/** Whom a step asks in private. An escalation asks only those who were not asked before. */
function askedBy(
  pinned: PinnedRun,
  name: string,
  escalated: boolean,
): Pick<News, 'to' | 'except'> | undefined {
  const { step } = placeOf(pinned, name);
  if (step.type !== 'approval') return step.type === 'ask' && step.who ? { to: step.who } : undefined;
  const { startedBy } = pinned.run.header;
  const barred = !step.allow_self && startedBy.kind === 'person' ? [startedBy.id] : [];
  const { roles, members } = step.approvers;
  return escalated
    ? { to: step.escalate_to, except: { roles, members: [...members, ...barred] } }
    : { to: step.approvers, except: { roles: [], members: barred } };
}
