import { LIMITS } from '../definition/limits.ts';
import type { Step } from '../definition/schema/steps.ts';
import { withInnerSteps } from '../definition/tree.ts';
import { msg } from '../text/message.ts';
import { conflict, targetOf, tooLate } from './act-target.ts';
import {
  approversOf,
  assertSkippable,
  authorizeAnswer,
  authorizeBypass,
  authorizeDecision,
} from './authority.ts';
import type { Act } from './events.ts';
import { unpassedGates } from './gates.ts';
import { placeOf } from './plan.ts';
import { passOver, skip } from './results.ts';
import { isFinal, stateOf } from './run-state.ts';
import { awaitsPerson, isBehind } from './step-state.ts';
import { approve, reject } from './steps/approval.ts';
import { answer } from './steps/ask.ts';
import { emit, type Turn } from './turn.ts';

/** Carries out what a person asked for, or throws a `Refusal`, which discards the whole turn. */
export function applyAct(turn: Turn, act: Act): void {
  if (act.action === 'cancel') {
    cancel(turn, act);
    return;
  }
  const step = targetOf(turn, act);
  const state = stateOf(turn.run, step);
  const { action } = act;

  if ((action === 'approve' || action === 'reject') && step.type === 'approval' && awaitsPerson(state)) {
    const people = approversOf(step, state.question?.escalated === true);
    noteAuthority(turn, authorizeDecision(turn.run, step, people, act, action === 'approve'));
    record(turn, act, step);
    (action === 'approve' ? approve : reject)(turn, step, act);
  } else if (action === 'answer' && step.type === 'ask' && awaitsPerson(state)) {
    authorizeAnswer(step, act);
    record(turn, act, step);
    answer(turn, step, act);
  } else if (action === 'retry' && state.status === 'failed') {
    if (state.starts >= LIMITS.starts)
      throw conflict(msg('engine.noStartsLeft', { step: step.name, limit: LIMITS.starts }));
    record(turn, act, step);
    emit(turn, { type: 'step_reopened', step: step.name });
  } else if ((action === 'skip' || action === 'skip_item') && !isBehind(state)) {
    skipByHand(turn, act, step);
  } else {
    throw tooLate(turn, act, step.name);
  }
}

function skipByHand(turn: Turn, act: Act, step: Step): void {
  const { parent, siblings } = placeOf(turn, step.name);
  const wholeItem = act.action === 'skip_item';
  if (wholeItem && parent?.type !== 'for_each')
    throw conflict(msg('engine.noItemToSkip', { step: step.name }));

  const skipped = wholeItem ? siblings.slice(siblings.indexOf(step)) : [step];
  // Skipping a loop or an item also skips the failed step in it; steps not yet begun are simply not reached.
  const failedInside = withInnerSteps([step]).filter((inner) => stateOf(turn.run, inner).status === 'failed');
  for (const affected of [step, ...failedInside, ...(wholeItem && parent ? [parent] : [])])
    assertSkippable(affected);
  noteAuthority(turn, authorizeBypass(turn, unpassedGates(turn, skipped), act));

  record(turn, act, step);
  skip(turn, step, wholeItem ? 'item' : 'person');
  passOver(turn, skipped, 'item');
}

function cancel(turn: Turn, act: Act): void {
  const { status, ending, request } = turn.run;
  const again = ending?.status === 'cancelled';
  // While a request is still being stopped no clean-up has begun, so a repeat is a double press.
  const abandons = again && (act.abandon ?? request?.stop === undefined);
  if (isFinal(status) || (again && !abandons)) throw tooLate(turn, act);
  record(turn, act);
  const cancelled = {
    status: 'cancelled',
    by: act.actor,
    comment: act.comment,
    abandoned: abandons,
  } as const;
  emit(turn, { type: 'ending_decided', ending: cancelled });
}

function noteAuthority(turn: Turn, isNamed: boolean): void {
  const { header, looselyApproved } = turn.run;
  if (!isNamed && header.mode === 'test' && !looselyApproved) emit(turn, { type: 'loosely_approved' });
}

function record(turn: Turn, { action, actor, surface, comment }: Act, step?: Step): void {
  const attempt = step && stateOf(turn.run, step).attempt;
  emit(turn, { type: 'acted', action, by: actor, surface, comment, step: step?.name, attempt });
}
