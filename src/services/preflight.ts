import { own } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { normalSlug } from '../definition/slug.ts';
import { targetOf, tooLate } from '../engine/act-target.ts';
import { approversOf, authorizeAnswer, authorizeDecision } from '../engine/authority.ts';
import type { Act } from '../engine/events.ts';
import type { RunFamily } from '../engine/family.ts';
import type { PinnedRun } from '../engine/plan.ts';
import { isFinal, stateOf } from '../engine/run-state.ts';
import { awaitsPerson } from '../engine/step-state.ts';
import type { Runner } from '../runner/index.ts';
import { msg } from '../text/message.ts';
import { attempting } from './audited.ts';
import type { Caller } from './context.ts';
import { authorize, forbidden } from './rights.ts';
import { createRunbooks, type Runbook } from './runbooks/index.ts';
import { type ActRequest, actOnRun } from './runs/act.ts';
import type { RunContext, RunRef } from './runs/context.ts';
import type { Started, StartRequest } from './runs/index.ts';
import { startRun } from './runs/start.ts';

type Confirmable = ActRequest & { action: 'reject' | 'answer' | 'cancel' };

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
  const withRunner = (part: Partial<Runner>): RunContext => ({
    ...context,
    runner: { ...context.runner, ...part },
  });

  return {
    async runbook(caller, typed) {
      const runbook = await runbooks.get(caller, typed);
      if (runbook.mayRun) return runbook;
      const slug = normalSlug(typed);
      return attempting(context, caller, { action: 'run.start', target: slug }, async () => {
        await authorize(context, caller, 'run');
        if (runbook.status !== 'active')
          throw new Refusal('conflict', msg(`services.notActive_${runbook.status}`, { slug }));
        if (runbook.callableOnly) throw new Refusal('conflict', msg('services.callableOnly', { slug }));
        throw await forbidden(context, caller, msg('services.closedToWorkers', { slug }));
      });
    },

    act(caller, run, request) {
      const act: Runner['act'] = async (id, event) => {
        const pinned = await context.runStore.reader.read(id);
        if (pinned) assertPossible(pinned, event);
        return pinned?.run;
      };
      return actOnRun(withRunner({ act }), caller, run, request);
    },

    start(caller, { slug, versionId }, request) {
      // Compared with what is about to be pinned, so that no save can slip in between.
      const start: Runner['startRun'] = async (run) => {
        if (own(run.versions, slug) === versionId) return context.runner.startRun(run);
        throw new Refusal('conflict', msg('chat.changed', { slug }));
      };
      return startRun(withRunner({ startRun: start }), caller, slug, request);
    },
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
  if (awaitsPerson(state) && act.action === 'answer' && step.type === 'ask') authorizeAnswer(step, act);
  else if (awaitsPerson(state) && act.action === 'reject' && step.type === 'approval')
    authorizeDecision(run, step, approversOf(step, state.question?.escalated === true), act, false);
  else throw tooLate(pinned, act, step.name);
}
