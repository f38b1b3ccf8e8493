import { Refusal } from '../../core/refusal.ts';
import { placedSteps } from '../../definition/tree.ts';
import { applyAct } from '../../engine/acts.ts';
import type { Act } from '../../engine/events.ts';
import { type RunFamily, waitingMember } from '../../engine/family.ts';
import { draftOf } from '../../engine/fold.ts';
import type { PinnedRun } from '../../engine/plan.ts';
import { isFinal } from '../../engine/run-state.ts';
import { ACTIONS, type ActionName } from '../../engine/step-state.ts';
import { admit } from '../audited.ts';
import type { Caller } from '../context.ts';
import { runUrl } from '../links.ts';
import { hasRight } from '../rights.ts';
import { mayRunRoot } from './act.ts';
import { findRun, type RunContext, type RunRef } from './context.ts';

/** A run as it stands for one caller. */
export interface Outlook {
  family: RunFamily;
  may: (ActionName | 'abandon')[];
  /** The id of the run that a queued one waits for. */
  lockHolder?: string;
}

export async function outlookOf(context: RunContext, caller: Caller, ref: RunRef): Promise<Outlook> {
  const role = await admit(context, caller, 'runs');
  const family = await findRun(context, caller, ref);
  const { header, status } = family.run;
  if (isFinal(status)) return { family, may: [] };

  const mayRun = await mayRunRoot(context, role, family);
  const who = { type: 'act', actor: caller.actor, surface: caller.surface, role, mayRun } as const;
  const waiting = waitingMember(family);
  // Whom an approval or a question is for is the engine's business.
  const candidates = mayRun ? ACTIONS : (['approve', 'reject', 'answer'] as const);
  const acts = candidates.filter(
    (action) => action !== 'cancel' && waiting && wouldAccept(context, waiting, { ...who, action }),
  );
  const lock = status === 'queued' ? header.lock : undefined;
  return {
    family,
    may: [...acts, ...(hasRight(role, 'stop') ? waysToStop(family) : [])],
    lockHolder: lock && (await context.runStore.locks.holder(header.project, lock.key)),
  };
}

function waysToStop({ run: { ending }, definitions }: PinnedRun): Outlook['may'] {
  if (ending?.status !== 'cancelled') return ['cancel'];
  const hasCleanup = Object.values(definitions).some((each) =>
    placedSteps(each).some(({ isCleanup }) => isCleanup),
  );
  return hasCleanup && !ending.abandoned ? ['abandon'] : [];
}

/** Tries the act on a copy of the run, so that what is offered can never differ from what is allowed. */
function wouldAccept({ clock, publicUrl }: RunContext, { run, definitions }: PinnedRun, act: Act): boolean {
  const situation = { definitions, now: clock(), pauseExpirySeconds: 0, urlOf: runUrl.bind(null, publicUrl) };
  try {
    applyAct({ ...situation, run: draftOf(run), changes: [], bytes: 0, yielded: false }, act);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // The answers are yet to be typed.
    return error.kind === 'invalid';
  }
}
