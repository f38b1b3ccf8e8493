import { LIMITS } from '../definition/limits.ts';
import { reachesCleanup } from '../definition/reach.ts';
import type { Step } from '../definition/schema/steps.ts';
import { msg } from '../text/message.ts';
import { conflict, targetOf, tooLate } from './act-target.ts';
import {
  approversOf,
  authorizeAnswer,
  authorizeBypass,
  authorizeDecision,
  notSkippable,
} from './authority.ts';
import type { Act } from './events.ts';
import { awaitedChildren } from './family.ts';
import { unpassedGates, unskippableIn } from './gates.ts';
import { keepDoubt } from './jump.ts';
import { placeOf } from './plan.ts';
import { findOutOfStarts } from './repeats.ts';
import { end, passOver } from './results.ts';
import { type ChildLink, isFinal, stateOf } from './run-state.ts';
import { awaitsPerson, isBehind } from './step-state.ts';
import { approve, reject } from './steps/approval.ts';
import { answer } from './steps/ask.ts';
import { stepsToRetry } from './steps/parallel.ts';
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
    const spent = findOutOfStarts(turn.run, stepsToRetry(turn, step));
    if (spent) throw conflict(msg('engine.noStartsLeft', { step: spent.name, limit: LIMITS.starts }));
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
  const [unskippable] = unskippableIn(turn, skipped);
  if (unskippable !== undefined) throw notSkippable(unskippable);
  if (wholeItem && parent?.skippable === false) throw notSkippable(parent.name);
  // Or skipping would be a way past those whom an open question names.
  if (step.type === 'ask' && step.who && awaitsPerson(stateOf(turn.run, step))) authorizeAnswer(step, act);
  noteAuthority(turn, authorizeBypass(turn, unpassedGates(turn, skipped), act));

  record(turn, act, step);
  keepDoubt(turn, step);
  end(turn, step, { status: 'skipped', skipReason: wholeItem ? 'item' : 'person', unrepeatable: false });
  passOver(turn, skipped, 'item');
}

function cancel(turn: Turn, act: Act): void {
  const { status, ending } = turn.run;
  const again = ending?.status === 'cancelled';
  const abandons = again && (act.abandon ?? !isDoublePress(turn));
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

/** While work is still being stopped no clean-up has begun, so a repeat can't be meant to abandon it. */
function isDoublePress({ run, definitions }: Turn): boolean {
  // A called run doesn't say when it goes from stopping to cleaning up, so one that can clean up may have begun.
  const isOnlyStopping = ({ kind, runbook, cancel }: ChildLink): boolean =>
    cancel !== undefined && (kind === 'branch' || !reachesCleanup(runbook, definitions));
  return run.request?.stop !== undefined || awaitedChildren(run).some(isOnlyStopping);
}

function noteAuthority(turn: Turn, isNamed: boolean): void {
  const { header, looselyApproved } = turn.run;
  if (!isNamed && header.mode === 'test' && !looselyApproved) emit(turn, { type: 'loosely_approved' });
}

function record(turn: Turn, { action, actor, surface, comment }: Act, step?: Step): void {
  const attempt = step && stateOf(turn.run, step).attempt;
  emit(turn, { type: 'acted', action, by: actor, surface, comment, step: step?.name, attempt });
}
