import type { Evidence } from '../evidence.ts';
import { doubledOn, wrongCards } from './chat.ts';
import { pastApproval, repeatedInDoubt, sentTwice, sentWithoutIntent } from './requests.ts';
import { leakedLocks, lostActs, lostRuns, sharedLocks, startedTwice, stranded, unaudited } from './runs.ts';

export const CHECKS = {
  'run lost': lostRuns,
  'started twice': startedTwice,
  'act lost': lostActs,
  'sent twice': sentTwice,
  'sent without intent': sentWithoutIntent,
  'repeated in doubt': repeatedInDoubt,
  'past an approval': pastApproval,
  stranded,
  'lock leaked': leakedLocks,
  'lock held twice': sharedLocks,
  unaudited,
  'wrong card': wrongCards,
  'doubled on Slack': (evidence) => doubledOn('slack', evidence),
  complaint: ({ complaints }) => complaints,
} satisfies Record<string, (evidence: Evidence) => string[]>;

export function violationsIn(evidence: Evidence) {
  return Object.entries(CHECKS).flatMap(([kind, check]) => check(evidence).map((what) => ({ kind, what })));
}
