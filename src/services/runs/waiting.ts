import { Refusal } from '../../core/refusal.ts';
import { approversOf, authorizeAnswer, authorizeDecision } from '../../engine/authority.ts';
import type { Participant } from '../../engine/events.ts';
import type { RunFamily } from '../../engine/family.ts';
import { type PinnedRun, placeOf } from '../../engine/plan.ts';
import { stateOf } from '../../engine/run-state.ts';
import { admit } from '../audited.ts';
import type { Caller } from '../context.ts';
import { mayRunRoot } from './act.ts';
import type { RunContext } from './context.ts';

const LOOKED_AT = 500;
const READ_AT_ONCE = 25;

export async function runsWaitingFor(
  context: RunContext,
  caller: Caller,
  limit: number,
): Promise<RunFamily[]> {
  const role = await admit(context, caller, 'runs');
  const { reader } = context.runStore;
  const rows = await context.runList.find(caller.project, { awaiting: [role, caller.actor.id] }, LOOKED_AT);
  const found: RunFamily[] = [];
  while (rows.length > 0 && found.length < limit) {
    const families = rows.splice(0, READ_AT_ONCE).map(async ({ id, threadId }) => {
      const pinned = await reader.read(id);
      if (!pinned) return undefined;
      const who = { actor: caller.actor, role, mayRun: await mayRunRoot(context, role, pinned) };
      return waitsFor(pinned, who) ? reader.readFamily(threadId) : undefined;
    });
    found.push(...(await Promise.all(families)).filter((family) => family !== undefined));
  }
  return found.slice(0, limit);
}

function waitsFor(pinned: PinnedRun, who: Participant): boolean {
  const { run } = pinned;
  if (!run.wait) return false;
  const isStarter = run.header.startedBy.id === who.actor.id;
  if (run.status === 'paused') return who.mayRun && (isStarter || run.header.startedBy.kind !== 'person');
  const { step } = placeOf(pinned, run.wait.step);
  const { question } = stateOf(run, step);
  if (question?.approvals.some(({ by }) => by === who.actor.id)) return false;
  try {
    if (step.type === 'ask') authorizeAnswer(step, who);
    if (step.type !== 'approval') return true;
    // Any editor may decide in a test run, but it waits only for those named and for its starter.
    return (
      authorizeDecision(run, step, approversOf(step, question?.escalated === true), who, true) || isStarter
    );
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
