import type { Role } from '../../core/actor.ts';
import { Refusal } from '../../core/refusal.ts';
import { reachOf } from '../../definition/reach.ts';
import { placesByName } from '../../definition/tree.ts';
import type { Act } from '../../engine/events.ts';
import { type RunFamily, waitingMember } from '../../engine/family.ts';
import { definitionOf, type PinnedRun, placeOf } from '../../engine/plan.ts';
import { stateOf } from '../../engine/run-state.ts';
import { msg } from '../../text/message.ts';
import { attempting } from '../audited.ts';
import type { Caller } from '../context.ts';
import { assertRight, authorize, forbidden } from '../rights.ts';
import { mayRunAs } from '../runbooks/workers.ts';
import { findRun, type RunContext, type RunRef } from './context.ts';

export type ActRequest = Pick<Act, 'action' | 'step' | 'attempt' | 'comment' | 'answers' | 'abandon'>;

export const COMMENT_LENGTH = 2000;

type Aim = Pick<Act, 'step' | 'attempt'>;

/** No step ever waits at this attempt, so the engine refuses, and says what the run is doing instead. */
const NOTHING_WAITS = 0;

/** An act that the caller's role allows. What the step allows is still for the engine to say. */
interface Admitted {
  /** The run that was named. */
  family: RunFamily;
  /** The member of it that the act is for. */
  target: RunFamily;
  act: Act;
}

export function actOnRun(
  context: RunContext,
  caller: Caller,
  ref: RunRef,
  request: ActRequest,
): Promise<RunFamily> {
  return admitAct(context, caller, ref, request, async ({ family, target, act }) => {
    await context.runner.act(target.run.header.id, act);
    return findRun(context, caller, family.run.header.id);
  });
}

/** The audit entry of an act follows from the journal; only a refusal is written here, that of `work` too. */
export function admitAct<Result>(
  context: RunContext,
  caller: Caller,
  ref: RunRef,
  request: ActRequest,
  work: (admitted: Admitted) => Result | Promise<Result>,
): Promise<Result> {
  const { action, comment = '' } = request;
  const deed = { action: `run.${action}`, target: String(ref) };
  return attempting(context, caller, deed, async () => {
    const role = await authorize(context, caller, 'see');
    const family = await findRun(context, caller, ref);
    const { root, runbook, number } = family.run.header;
    deed.target = `${runbook}#${number}`;

    const allowed = await mayRunRoot(context, role, family);
    if (action === 'cancel') await assertRight(context, caller, role, 'stop');
    else if (action === 'approve' || action === 'reject') {
      // Where an approval waits, the engine's refusal is the better one: it names the approvers.
      if (waitingMember(family)?.run.status !== 'awaiting_approval')
        await assertRight(context, caller, role, 'approve');
    } else if (action !== 'answer') {
      await assertRight(context, caller, role, 'run');
      if (!allowed)
        throw await forbidden(context, caller, msg('services.closedToWorkers', { slug: root.runbook }));
    }
    if (comment.length > COMMENT_LENGTH) {
      throw new Refusal(
        'invalid',
        msg('services.commentTooLong', { size: comment.length, limit: COMMENT_LENGTH }),
      );
    }

    const [target, aim] = action === 'cancel' ? [family, {}] : aimAt(family, request);
    const { actor, surface } = caller;
    const act: Act = { ...request, ...aim, type: 'act', actor, surface, role, mayRun: allowed };
    return work({ family, target, act });
  });
}

/** Judged by what the top-level run pinned, which is what a retry would send. */
export function mayRunRoot(
  context: RunContext,
  role: Role,
  { run, definitions }: PinnedRun,
): Promise<boolean> {
  const { project, root } = run.header;
  return mayRunAs(context, role, project, root.runbook, reachOf(root.runbook, definitions));
}

/**
 * Finds the run that waits, and pins the act to the step and attempt just read, so that it can't land on
 * a later one. A name that this run has is this run's step, even if a child has one of the same name.
 */
function aimAt(family: RunFamily, { step, attempt }: Aim): [RunFamily, Aim] {
  const { run } = family;
  const child = family.children.find(waitingMember);
  const held = run.wait?.step ?? run.children.find(({ id }) => id === child?.run.header.id)?.step;
  if (held === undefined) return [family, { step, attempt: attempt ?? NOTHING_WAITS }];

  const isOwnStep = step !== undefined && placesByName(definitionOf(family)).has(step);
  if (child && !isOwnStep) return aimAt(child, { step, attempt });
  const named = step ?? held;
  const leadsThere = named === held || named === placeOf(family, held).parent?.name;
  const isCurrent = leadsThere && (attempt ?? stateOf(run, named).attempt) === stateOf(run, named).attempt;
  if (!isCurrent) return [family, { step, attempt: NOTHING_WAITS }];
  return child ? aimAt(child, {}) : [family, { step: held, attempt: stateOf(run, held).attempt }];
}
