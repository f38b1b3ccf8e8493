import { type RunFamily, waitingMember } from '../engine/family.ts';
import type { Outlook } from '../services/runs/outlook.ts';
import type { Block } from '../views/card.ts';
import { failsAtLine } from '../views/run/deadline.ts';
import { failureBlocks, partialRetryBlocks } from '../views/run/failure.ts';
import { approvalsSoFar, whoDecides } from '../views/run/request.ts';
import { upcomingBlocks } from '../views/run/upcoming.ts';
import { failedCleanupLines } from '../views/run/warnings.ts';
import { paragraph } from '../views/run/words.ts';
import type { Audience } from './route.ts';
import { linesJson, runJson, viewContextOf } from './run-json.ts';
import type { RunViewJson } from './wire.ts';

export function runViewJson({ family, may, lockHolder }: Outlook, audience: Audience): RunViewJson {
  const { header, updatedAt } = family.run;
  const { lock } = header;
  return {
    ...runJson(family, audience),
    may,
    lock: lock ? { key: lock.key, holder: lockHolder ?? null } : null,
    alarms: linesJson(failedCleanupLines(family, viewContextOf(audience, updatedAt))),
    briefing: briefingOf(family, [], audience),
  };
}

/** `callers` are the runs that wait for this one, innermost first. */
function briefingOf(family: RunFamily, callers: RunFamily[], audience: Audience): Block[] {
  const { wait, status } = family.run;
  if (!wait) {
    const child = family.children.find(waitingMember);
    return child ? briefingOf(child, [family, ...callers], audience) : [];
  }
  const context = viewContextOf(audience, wait.since);
  if (status === 'paused')
    return [...failureBlocks(family, wait.step, context), ...partialRetryBlocks(family, wait, context)];
  return [
    paragraph(
      ...whoDecides(family, wait, context, false),
      failsAtLine(family, wait, callers, context),
      ...approvalsSoFar(family, wait, context),
    ),
    ...(status === 'awaiting_approval' ? upcomingBlocks(family, wait.step, callers, context) : []),
  ];
}
