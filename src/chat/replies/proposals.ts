import type { PressOf } from '../../views/press.ts';
import type { Reply } from '../contract.ts';
import type { Visit } from '../visit.ts';
import { NO_REPLY } from './notice.ts';

/** The proposal's own card shows what came of it. */
export async function answerProposal(
  { services, caller }: Visit,
  { id, answer }: PressOf<'proposal'>,
): Promise<Reply> {
  await services.proposals[answer === 'live' ? 'accept' : answer](caller, id);
  return NO_REPLY;
}
