import type { People, Recipients } from '../definition/schema/values.ts';
import type { Change, Entry } from '../engine/changes.ts';
import { type PinnedRun, placeOf } from '../engine/plan.ts';
import { isFinal } from '../engine/run-state.ts';
import type { Subject } from '../store/outbox.ts';

/** Something that deserves a notification, and who gets it besides the run's thread. */
export interface News {
  id: string;
  subject: Subject;
  urgent?: boolean;
  broadcast?: boolean;
  /** It is no reason to show a quiet run. */
  routine?: boolean;
  to?: People & Partial<Recipients>;
  except?: People;
  /** The starter is told in private if the run has no thread. */
  orStarter?: boolean;
}

export function newsIn(pinned: PinnedRun, entries: readonly Entry[]): News[] {
  return entries.flatMap(({ seq, changes }) =>
    changes.flatMap((change, index) => {
      const news = newsOf(pinned, change, { seq, index });
      return news ? [{ ...news, id: `${pinned.run.header.id}:${seq}:${index}` }] : [];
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

function newsOf(
  pinned: PinnedRun,
  change: Change,
  at: { seq: number; index: number },
): Omit<News, 'id'> | undefined {
  switch (change.type) {
    case 'status_changed': {
      const { id, thread } = pinned.run.header;
      if (isFinal(change.status) && thread.id === id) {
        const failed = change.status === 'failed';
        return { subject: { kind: 'end' }, routine: !failed, orStarter: failed };
      }
      if (!change.wait) return undefined;
      const asked = change.status === 'paused' ? undefined : askedBy(pinned, change.wait.step, false);
      return { subject: { kind: 'wait', ...at }, urgent: true, orStarter: !asked, ...asked };
    }
    case 'approval_escalated':
      return { subject: { kind: 'escalation', ...at }, urgent: true, ...askedBy(pinned, change.step, true) };
    case 'reminded':
      return { subject: { kind: 'reminder', ...at }, urgent: true, to: change.to };
    case 'notified':
      return { subject: { kind: 'change', ...at }, to: change.to, broadcast: change.broadcast };
    case 'failure_passed':
    case 'page_failed':
      if (change.type === 'failure_passed' && !change.isCleanup) return undefined;
      return { subject: { kind: 'change', ...at }, urgent: true, broadcast: true, orStarter: true };
    default:
      return undefined;
  }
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
