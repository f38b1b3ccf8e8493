import { targetOf, tooLate } from '../engine/act-target.ts';
import { approversOf, authorizeAnswer, authorizeBypass, authorizeDecision } from '../engine/authority.ts';
import type { Act } from '../engine/events.ts';
import type { RunFamily } from '../engine/family.ts';
import { unpassedGates } from '../engine/gates.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { isFinal, stateOf } from '../engine/run-state.ts';
import { awaitsPerson } from '../engine/step-state.ts';
import { attempting } from './audited.ts';
import type { Caller } from './context.ts';
import { createRunbooks, type Runbook } from './runbooks/index.ts';
import { type ActRequest, admitAct } from './runs/act.ts';
import type { RunContext, RunRef } from './runs/context.ts';
import type { Started, StartRequest } from './runs/index.ts';
import { startableBy, startRun } from './runs/start.ts';

type Confirmable = ActRequest & { action: 'reject' | 'answer' | 'skip' | 'cancel' };

/** For a surface that shows a form or a confirmation first: nobody fills one in only to be refused. */
export interface Preflight {
  /** The runbook, provided that the caller could start it now. */
  runbook(caller: Caller, slug: string): Promise<Runbook>;
  /** Refuses as the act would, and changes nothing. */
  act(caller: Caller, run: RunRef, request: Confirmable): Promise<RunFamily>;
  /** Starts the version that the caller was shown, and no other. */
  start(caller: Caller, shown: Pick<Runbook, 'slug' | 'versionId'>, request: StartRequest): Promise<Started>;
}

export function createPreflight(context: RunContext): Preflight {
  const runbooks = createRunbooks(context);

  return {
    async runbook(caller, typed) {
      const runbook = await runbooks.get(caller, typed);
      const deed = { action: 'run.start', target: runbook.slug };
      if (!runbook.mayRun)
        await attempting(context, caller, deed, () => startableBy(context, caller, runbook.slug));
      return runbook;
    },

    act: (caller, run, request) =>
      admitAct(context, caller, run, request, ({ family, target, act }) => {
        assertPossible(target, act);
        return family;
      }),

    start: (caller, { slug, versionId }, request) =>
      startRun(context, caller, slug, { ...request, versionId }),
  };
}

function assertPossible(pinned: PinnedRun, act: Act): void {
  const { run } = pinned;
  if (act.action === 'cancel') {
    if (isFinal(run.status) || run.ending?.abandoned) throw tooLate(pinned, act);
    return;
  }
  const step = targetOf(pinned, act);
  const state = stateOf(run, step);
  if (act.action === 'skip') authorizeBypass(pinned, unpassedGates(pinned, [step]), act);
  else if (awaitsPerson(state) && act.action === 'answer' && step.type === 'ask') authorizeAnswer(step, act);
  else if (awaitsPerson(state) && act.action === 'reject' && step.type === 'approval')
    authorizeDecision(run, step, approversOf(step, state.question?.escalated === true), act, false);
  else throw tooLate(pinned, act, step.name);
}
