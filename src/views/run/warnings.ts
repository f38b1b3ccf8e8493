import type { PinnedRun } from '../../engine/plan.ts';
import type { StepState } from '../../engine/step-state.ts';
import type { Message } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { translate } from '../../text/translate.ts';
import type { ViewContext } from '../context.ts';
import { commented } from './request.ts';
import { code, joined, type Line, nameOf, phrase, say } from './words.ts';

const MOST_WARNINGS = 5;

export function errorText(error: Message | undefined, { locale }: ViewContext, limit = 1000): string {
  return error ? shorten(translate(error, locale), limit) : '';
}

/** A step's error, with the reason that was given for a rejection. */
export function failureLine(
  { error, cause, lastAct }: StepState,
  context: ViewContext,
  limit?: number,
): Line {
  const comment = cause === 'rejected' ? lastAct?.comment : undefined;
  return commented([errorText(error, context, limit)], comment, context);
}

/** Why a run is ending as it is, and whatever it may have left behind. */
export function endingLines({ run }: PinnedRun, context: ViewContext): Line[] {
  const { ending, failedCleanup, wait } = run;
  const doubts = [...run.steps].flatMap(([name, { aftermath, cause }]) => {
    const doubt = aftermath ?? (ending && cause === 'unknown' ? 'may_have_taken_effect' : undefined);
    // The lines about the wait itself say this one.
    const isSaid = wait?.step === name && cause === 'unknown' && doubt === 'may_have_taken_effect';
    return doubt && !isSaid ? [phrase(context, `views.${doubt}`, { step: code(name) })] : [];
  });
  const more = doubts.length - MOST_WARNINGS;
  const cancelled = ending?.by && phrase(context, 'views.did_cancel', { by: nameOf(context, ending.by) });
  return [
    cancelled ? commented(cancelled, ending.comment, context) : [],
    ending?.error ? [errorText(ending.error, context, 500)] : [],
    run.status === 'completed' && run.blemished && failedCleanup.length === 0
      ? [say(context, 'views.blemished')]
      : [],
    ...doubts.slice(0, MOST_WARNINGS),
    more > 0 ? [say(context, 'views.andMore', { count: more })] : [],
    failedCleanup.length > 0
      ? phrase(context, 'views.failedCleanup', { steps: joined(failedCleanup.map(code), ', ') })
      : [],
    ending?.abandoned ? [say(context, 'views.cleanupAbandoned')] : [],
  ];
}
