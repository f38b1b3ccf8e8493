import type { RunFamily } from '../../engine/family.ts';
import type { PinnedRun } from '../../engine/plan.ts';
import type { StepItems } from '../../engine/run-state.ts';
import { abandonedCleanup, aftermathOf, wentPastFailure } from '../../engine/setbacks.ts';
import type { StepState } from '../../engine/step-state.ts';
import { toleratedIn } from '../../engine/tolerated.ts';
import type { Message } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { translate } from '../../text/translate.ts';
import type { ViewContext } from '../context.ts';
import { commented } from './request.ts';
import { code, joined, type Line, nameOf, oneLine, phrase, say } from './words.ts';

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
export function endingLines(pinned: PinnedRun, context: ViewContext): Line[] {
  const { ending, status } = pinned.run;
  const cancelled = ending?.by && phrase(context, 'views.did_cancel', { by: nameOf(context, ending.by) });
  return [
    cancelled ? commented(cancelled, ending.comment, context) : [],
    ending?.error ? [errorText(ending.error, context, 500)] : [],
    status === 'completed' ? blemishLine(pinned, context) : [],
    ...leftBehindLines(pinned, context),
  ];
}

/** What the run has gone past or left in doubt. Whoever is asked to let it go on may never have seen its card. */
export function setbackLines(pinned: PinnedRun, context: ViewContext): Line[] {
  return [blemishLine(pinned, context), ...leftBehindLines(pinned, context)];
}

/** What someone may still have to check or finish by hand. */
function leftBehindLines(pinned: PinnedRun, context: ViewContext): Line[] {
  return [
    ...aftermathLines(pinned, context),
    ...toleratedLines(pinned, context),
    failedCleanupLine(pinned, context),
    abandonedLine(pinned, context),
  ];
}

/** What no status shows, of a run and of the runbooks that it is waiting for. */
export function warningLines(family: RunFamily, context: ViewContext): Line[] {
  return [
    blemishLine(family, context),
    ...aftermathLines(family, context),
    ...toleratedLines(family, context),
    abandonedLine(family, context),
    ...calleesOf(family).flatMap((child) => warningLines(child, context)),
  ];
}

/** Of a run, and of the runbooks that it is waiting for. */
export function failedCleanupLines(family: RunFamily, context: ViewContext): Line[] {
  return [
    failedCleanupLine(family, context),
    ...calleesOf(family).flatMap((child) => failedCleanupLines(child, context)),
  ];
}

export function calleesOf({ children }: RunFamily): RunFamily[] {
  return children.filter(({ run }) => run.header.parent?.kind === 'sync');
}

/** The steps that may have acted although they did not complete. It belongs beside every Retry button. */
export function aftermathLines({ run }: PinnedRun, context: ViewContext): Line[] {
  const doubts = [...run.steps].flatMap(([name, state]) => {
    const doubt = aftermathOf(run, state);
    // The lines about the wait itself say this one, or once the run is past it, the run's own doubts.
    const isPast = state.passed || state.skipReason === 'person' || state.skipReason === 'item';
    const isSaid =
      (run.wait?.step === name || isPast) && state.cause === 'unknown' && doubt === 'may_have_taken_effect';
    return doubt && !isSaid ? [phrase(context, `views.${doubt}`, { step: code(name) })] : [];
  });
  const kept = run.doubts.map((doubt) =>
    phrase(context, 'views.may_have_taken_effect', { step: withItems(doubt, context) }),
  );
  return firstOf([...doubts, ...kept], context);
}

/** Within `max_errors` a fleet's step completes, and its tick would read as "on every instance". */
export function toleratedLines(pinned: PinnedRun, context: ViewContext): Line[] {
  const lines = toleratedFleets(pinned).map(({ step, instances }) =>
    phrase(context, 'views.tolerated', {
      step: code(step),
      count: instances.length,
      instances: oneLine(instances, 200),
    }),
  );
  return firstOf(lines, context);
}

/** A step of a called runbook is named `runbook/step`. */
export function toleratedFleets({ run }: PinnedRun): { step: string; instances: string[] }[] {
  return (toleratedIn(run.steps.values()) ?? []).map(({ runbook, step, instances }) => ({
    step: runbook === run.header.runbook ? step : `${runbook}/${step}`,
    instances,
  }));
}

/** A failed clean-up is a blemish too, but has a louder line of its own. */
function blemishLine({ run }: PinnedRun, context: ViewContext): Line {
  const names = [...run.steps.keys()].filter((name) => wentPastFailure(run, name));
  return names.length > 0 ? phrase(context, 'views.blemished', { steps: code(oneLine(names, 200)) }) : [];
}

function failedCleanupLine({ run: { failedCleanup } }: PinnedRun, context: ViewContext): Line {
  if (failedCleanup.length === 0) return [];
  const steps = failedCleanup.map((failed) => withItems(failed, context));
  return phrase(context, 'views.failedCleanup', { steps: joined(steps, ', ') });
}

/** A later round may show a tick for the same step. */
function withItems({ step, items }: StepItems, context: ViewContext): Line {
  if (items.length === 0) return [code(step)];
  return phrase(context, 'views.forItems', {
    step: code(step),
    count: items.length,
    items: code(oneLine(items, 200)),
  });
}

function abandonedLine({ run }: PinnedRun, context: ViewContext): Line {
  return abandonedCleanup(run) ? [say(context, 'views.cleanupAbandoned')] : [];
}

function firstOf(warnings: Line[], context: ViewContext): Line[] {
  const count = warnings.length - MOST_WARNINGS;
  return [...warnings.slice(0, MOST_WARNINGS), count > 0 ? [say(context, 'views.andMore', { count })] : []];
}
