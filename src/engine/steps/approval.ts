import { Refusal } from '../../core/refusal.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { msg } from '../../text/message.ts';
import type { Act } from '../events.ts';
import { complete, fail } from '../results.ts';
import { stateOf } from '../run-state.ts';
import { after, emit, type Turn } from '../turn.ts';
import { renderMessage } from './message.ts';
import { openQuestion, secondsToAnswer } from './question.ts';

type Approval = StepOf<'approval'>;

export function requestApproval(turn: Turn, step: Approval): void {
  if (stateOf(turn.run, step).status === 'running') {
    const message = step.message === undefined ? undefined : renderMessage(turn, step, step.message);
    emit(turn, { type: 'approval_requested', step: step.name, message, ...openQuestion(turn, step) });
  }
  turn.blockedAt = step.name;
}

export function approve(turn: Turn, step: Approval, { actor, comment }: Act): void {
  const earlier = stateOf(turn.run, step).question?.approvals ?? [];
  if (earlier.some(({ by }) => by === actor.id)) {
    throw new Refusal('conflict', msg('engine.approvedAlready', { count: step.quorum - earlier.length }));
  }
  emit(turn, { type: 'approval_given', step: step.name, by: actor.id, comment });
  const approvals = [...earlier, { by: actor.id, comment }];
  if (approvals.length < step.quorum) return;
  const by = approvals.map((approval) => approval.by).join(', ');
  const comments = approvals.flatMap((approval) => approval.comment ?? []);
  complete(turn, step, { output: { decision: 'approved', by, comment: comments.join('\n') } });
}

export function reject(turn: Turn, step: Approval, { actor, comment = '' }: Act): void {
  const output = { decision: 'rejected', by: actor.id, comment };
  fail(turn, step, { error: msg('engine.rejected', { by: actor.id }), output, cause: 'rejected' });
}

export function expireApproval(turn: Turn, step: Approval): void {
  const seconds = secondsToAnswer(turn, step) ?? 0;
  const escalated = stateOf(turn.run, step).question?.escalated === true;
  if (step.on_expiry === 'escalate' && !escalated) {
    emit(turn, { type: 'approval_escalated', step: step.name, expiresAt: after(turn, seconds) });
  } else if (step.on_expiry === 'approve') {
    complete(turn, step, { output: { decision: 'approved', by: null, comment: '' } });
  } else {
    const error = msg('engine.approvalExpired', { seconds: escalated ? seconds * 2 : seconds });
    fail(turn, step, { error, output: { decision: 'rejected', by: null, comment: '' }, cause: 'expired' });
  }
}
