import type { StepOf } from '../../definition/schema/steps.ts';
import { approversOf } from '../../engine/authority.ts';
import { type PinnedRun, placeOf } from '../../engine/plan.ts';
import { stateOf, type Wait } from '../../engine/run-state.ts';
import type { ViewContext } from '../context.ts';
import { anyOf, joined, type Line, nameOf, oneLine, phrase, say } from './words.ts';

/** Who must approve or answer, how far that has got, and until when. */
export function whoDecides(pinned: PinnedRun, wait: Wait, context: ViewContext, ping: boolean): Line[] {
  const { step } = placeOf(pinned, wait.step);
  if (step.type === 'approval') return whoApproves(pinned, step, context, ping);
  const { wakeAt } = stateOf(pinned.run, step);
  return [
    step.type === 'ask' && step.who
      ? phrase(context, 'views.whoAnswers', { people: anyOf(context, step.who, ping) })
      : [say(context, 'views.anyoneAnswers')],
    wakeAt === undefined ? [] : phrase(context, 'views.answerBy', { time: { time: wakeAt } }),
  ];
}

export function approvalsSoFar({ run }: PinnedRun, wait: Wait, context: ViewContext): Line[] {
  return (stateOf(run, wait.step).question?.approvals ?? []).map(({ by, comment }) =>
    commented(phrase(context, 'views.did_approve', { by: { person: by } }), comment, context),
  );
}

export function commented(line: Line, comment: string | undefined, context: ViewContext): Line {
  return joined([line, comment && say(context, 'views.comment', { comment: oneLine(comment, 500) })], ' ');
}

function whoApproves(
  { run }: PinnedRun,
  step: StepOf<'approval'>,
  context: ViewContext,
  ping: boolean,
): Line[] {
  const { question, wakeAt } = stateOf(run, step);
  const { mode, startedBy } = run.header;
  const escalated = question?.escalated === true;
  const isOpenTest = mode === 'test' && !step.restrict_in_test;
  const barsStarter = !step.allow_self && startedBy.kind === 'person' && !isOpenTest;
  const { roles, members } = approversOf(step, escalated);
  const people = { roles, members: members.filter((member) => !barsStarter || member !== startedBy.id) };
  const onExpiry = step.on_expiry === 'escalate' && escalated ? 'reject' : step.on_expiry;
  const mostApprovals = roles.length > 0 ? Infinity : people.members.length;
  const isStuck = barsStarter && mostApprovals < step.quorum && onExpiry === 'reject';
  const starter = nameOf(context, startedBy, ping && isStuck);
  return [
    mostApprovals > 0 ? phrase(context, 'views.whoApproves', { people: anyOf(context, people, ping) }) : [],
    barsStarter ? phrase(context, 'views.notStarter', { starter }) : [],
    isStuck ? [say(context, 'views.tooFewApprovers')] : [],
    isOpenTest ? [say(context, 'views.openInTest')] : [],
    step.quorum > 1
      ? [say(context, 'views.quorum', { given: question?.approvals.length ?? 0, needed: step.quorum })]
      : [],
    wakeAt === undefined ? [] : phrase(context, `views.expiry_${onExpiry}`, { time: { time: wakeAt } }),
  ];
}
