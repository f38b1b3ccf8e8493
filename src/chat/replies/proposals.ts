import type { PressOf } from '../../views/press.ts';
import type { Reply } from '../contract.ts';
import type { Visit } from '../visit.ts';
import { NO_REPLY } from './notice.ts';

/** The proposal's own card shows what came of it. */
export async function answerProposal(
  { services, caller }: Visit,
  { id, answer }: PressOf<'proposal'>,
): Promise<Reply> {
  if (answer === 'dismiss') await services.proposals.dismiss(caller, id);
  else await services.proposals.accept(caller, id, answer);
  return NO_REPLY;
}
