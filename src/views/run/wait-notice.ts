import type { Change, Entry } from '../../engine/changes.ts';
import { type PinnedRun, placeOf } from '../../engine/plan.ts';
import { stateOf, type Wait } from '../../engine/run-state.ts';
import type { StepState } from '../../engine/step-state.ts';
import { shorten } from '../../text/shorten.ts';
import type { Block, Card } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { cancelButton, logsButton, waitButtons } from './buttons.ts';
import { alertOf, inputsOf, startedBy } from './card.ts';
import { failsAtLine } from './deadline.ts';
import { failureBlocks, remedyBlock } from './failure.ts';
import { notice } from './notices.ts';
import { approvalsSoFar, commented, whoDecides } from './request.ts';
import { upcomingBlocks } from './upcoming.ts';
import { aftermathLines, errorText, setbackLines } from './warnings.ts';
import { bold, footnote, type Line, nameOf, oneLine, paragraph, phrase, say } from './words.ts';

/** One wait for a person. It holds the run as it was then, so later attempts and rounds can't change its story. */
export interface WaitStory extends PinnedRun {
  wait: Wait;
  /** The runs that wait for this one, innermost first. */
  callers: PinnedRun[];
  /** The entry that ended the wait. */
  closedBy?: Entry;
}

/** Why people are being told of a wait. */
export type Occasion = 'wait' | 'escalation' | 'reminder';

const ICONS = { approval: '✋', question: '💬', failure: '❌', unknown: '⚠️', rejected: '🚫', expired: '⌛' };
type Kind = keyof typeof ICONS;
const MESSAGE_LENGTH = 2000;

/** A request for approval, a question or a failure: with buttons while it is open, then with who did what. */
export function waitNotice(story: WaitStory, occasion: Occasion, context: ViewContext): Card {
  const { wait, closedBy } = story;
  const state = stateOf(story.run, wait.step);
  const kind = kindOf(state);
  const isRequest = kind === 'approval' || kind === 'question';
  const step = { step: wait.step };
  const headline = say(context, `views.headline_${kind}`, step);
  const subject = isRequest
    ? [paragraph(shorten(state.question?.message ?? '', MESSAGE_LENGTH))]
    : failureBlocks(story, wait.step, context);

  if (closedBy) {
    return notice(story, context, {
      headline: isRequest ? say(context, `views.settled_${kind}`, step) : headline,
      news: say(context, 'views.settledSummary', step),
      tone: 'neutral',
      blocks: [...(occasion === 'wait' ? subject : []), ...outcomeBlocks(story, closedBy.changes, context)],
    });
  }
  const buttons = [
    ...waitButtons(story, wait, context),
    ...(isRequest ? [] : [logsButton(story, context, wait.step)]),
    cancelButton(story, context),
  ];
  return notice(story, context, {
    headline: `${ICONS[kind]} ${headline}`,
    news: headline,
    tone: isRequest ? 'attention' : 'danger',
    blocks: [
      paragraph(
        occasion !== 'wait' && phrase(context, `views.lead_${occasion}`, { time: { time: wait.since } }),
        kind === 'unknown' && bold(say(context, 'views.unknownWarning')),
        ...(isRequest
          ? [story, ...story.callers].flatMap((run) => setbackLines(run, context))
          : aftermathLines(story, context)),
      ),
      ...subject,
      ...(isRequest ? requestBlocks(story, context) : [remedyBlock(story, wait, story.callers, context)]),
      // A thread that the bot began notifies nobody unless it names them.
      footnote(
        !isRequest && retriedBy(story, context),
        startedBy(story, context, !isRequest || asksStarter(story)),
      ),
      { type: 'buttons', buttons },
    ],
  });
}

function kindOf({ status, cause }: StepState): Kind {
  if (status === 'awaiting_approval') return 'approval';
  if (status === 'awaiting_input') return 'question';
  return cause === 'unknown' || cause === 'rejected' || cause === 'expired' ? cause : 'failure';
}

/** Whoever retried has taken the run over, and was last told that it is running. */
function retriedBy({ run, wait }: WaitStory, context: ViewContext): Line {
  const { lastAct, manualRetries } = stateOf(run, wait.step);
  if (manualRetries === 0 || lastAct?.action !== 'retry' || lastAct.by.id === run.header.startedBy.id)
    return [];
  return phrase(context, 'views.retriedBy', { by: nameOf(context, lastAct.by, true) });
}

/** A question that names nobody goes to no one in private. */
function asksStarter(story: WaitStory): boolean {
  const { step } = placeOf(story, story.wait.step);
  return step.type === 'ask' && !step.who;
}

function requestBlocks(story: WaitStory, context: ViewContext): Block[] {
  const { wait, callers } = story;
  const who = paragraph(
    ...whoDecides(story, wait, context, true),
    failsAtLine(story, wait, callers, context),
    ...approvalsSoFar(story, wait, context),
  );
  if (placeOf(story, wait.step).step.type !== 'approval') return [who, alertOf(story)];
  const upcoming = upcomingBlocks(story, wait.step, callers, { ...context, now: wait.since });
  return [who, alertOf(story), inputsOf(story, context), ...upcoming];
}

function outcomeBlocks(story: WaitStory, changes: Change[], context: ViewContext): Block[] {
  const { wait } = story;
  const act = changes.find((change) => change.type === 'acted');
  const result = changes
    .filter((change) => change.type === 'step_ended')
    .find(({ step }) => step === wait.step)?.result;
  const outcome = act
    ? commented(
        phrase(context, `views.did_${act.action}`, { by: nameOf(context, act.by) }),
        act.comment,
        context,
      )
    : closedWithoutAct(story, changes, result, context);
  const answers = Object.entries((act?.action === 'answer' && result?.output) || {})
    .filter(([name]) => name !== 'by')
    .map(([label, value]) => ({ label, value: [oneLine(value, 200)] }));
  const isRequest = stateOf(story.run, wait.step).status !== 'failed';
  return [
    paragraph(...(isRequest ? approvalsSoFar(story, wait, context) : []), outcome),
    { type: 'facts', facts: answers },
  ];
}

/** Its time ran out, the run's did, or a run above was stopped. */
function closedWithoutAct(
  { callers }: WaitStory,
  changes: Change[],
  result: Pick<StepState, 'status' | 'cause' | 'error'> | undefined,
  context: ViewContext,
): Line {
  if (result?.status === 'completed') return [say(context, 'views.closedByExpiry')];
  const ending = changes.find((change) => change.type === 'ending_decided')?.ending;
  const error = result?.cause === 'expired' ? result.error : ending?.error;
  if (error) return [`${ICONS.expired} ${errorText(error, context)}`];
  const above = callers.map(({ run }) => run.ending).find((candidate) => candidate?.by);
  if (!above?.by) return [say(context, 'views.closedByCancel')];
  return commented(
    phrase(context, 'views.did_cancel', { by: nameOf(context, above.by) }),
    above.comment,
    context,
  );
}
