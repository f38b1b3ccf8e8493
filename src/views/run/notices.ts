import type { PinnedRun } from '../../engine/plan.ts';
import type { Message } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { type Block, CARD_LIMITS, type Card } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { fitCard } from '../fit.ts';
import { logsButton } from './buttons.ts';
import { progressOf, startedBy } from './card.ts';
import { failureBlocks } from './failure.ts';
import { STATUS_LOOKS, summaryOf, titleOf } from './identity.ts';
import { childName } from './steps.ts';
import { endingLines, errorText } from './warnings.ts';
import { bold, code, footnote, joined, type Line, nameOf, paragraph, phrase, say } from './words.ts';

/** Leaves room for the lines that name the run. */
const MESSAGE_LENGTH = CARD_LIMITS.characters - 500;

interface Notice {
  headline?: string;
  /** For the lock screen. */
  news: string;
  tone: Card['tone'];
  blocks: Block[];
}

/** Every notice names its run, and marks a test, as it may be read far from the run's card. */
export function notice(
  pinned: PinnedRun,
  context: ViewContext,
  { headline, news, tone, blocks }: Notice,
): Card {
  const { id, thread, parent, mode } = pinned.run.header;
  const isCalled = thread.id !== id && parent?.kind === 'sync';
  const run = joined([titleOf(pinned, context), mode === 'live' && say(context, 'views.mode_live')]);
  return fitCard({
    summary: summaryOf(pinned, news, context),
    tone,
    blocks: [
      paragraph(headline && bold(headline)),
      footnote(run, isCalled && childName(pinned, context)),
      ...blocks,
    ],
  });
}

/** What a `notify` step says. */
export function messageNotice(pinned: PinnedRun, message: string, context: ViewContext): Card {
  const pieces = shorten(message, MESSAGE_LENGTH).match(
    new RegExp(`.{1,${CARD_LIMITS.charactersInBlock - 1}}[\\uDC00-\\uDFFF]?`, 'gs'),
  );
  const blocks = (pieces ?? []).map((piece) => paragraph(piece));
  return notice(pinned, context, { news: message, tone: 'neutral', blocks });
}

export function endNotice(pinned: PinnedRun, context: ViewContext): Card {
  const { status, failedCleanup } = pinned.run;
  const { icon, tone } = STATUS_LOOKS[status];
  const news = say(context, `views.status_${status}`);
  return notice(pinned, context, {
    headline: joined([`${icon} ${news}`, progressOf(pinned, context)]).join(''),
    news,
    tone: failedCleanup.length > 0 ? 'danger' : tone,
    blocks: [
      paragraph(...endingLines(pinned, context)),
      footnote(status === 'failed' && startedBy(pinned, context, true)),
    ],
  });
}

/** `pinned` is the run as it was when the step failed. */
export function cleanupNotice(
  pinned: PinnedRun,
  step: string,
  callers: PinnedRun[],
  context: ViewContext,
): Card {
  return alarm(pinned, say(context, 'views.cleanupStepFailed', { step }), context, [
    ...failureBlocks(pinned, step, context),
    paragraph(say(context, 'views.cleanupAdvice')),
    { type: 'buttons', buttons: [logsButton(pinned, context, step)] },
    footnote(cancelledBy([pinned, ...callers], context)),
  ]);
}

/** Whoever cancelled has taken the run over, and counts on its clean-up. The starter is named anyway. */
function cancelledBy(runs: PinnedRun[], context: ViewContext): Line {
  const cancelled = runs.find(({ run }) => run.ending?.by)?.run;
  const by = cancelled?.ending?.by;
  if (!by || by.id === cancelled.header.startedBy.id) return [];
  return phrase(context, 'views.did_cancel', { by: nameOf(context, by, true) });
}

export function pageFailedNotice(pinned: PinnedRun, error: Message, context: ViewContext): Card {
  return alarm(pinned, say(context, 'views.pageFailed'), context, [
    paragraph(say(context, 'views.pageAdvice'), errorText(error, context)),
  ]);
}

export function undeliveredNotice(pinned: PinnedRun, channel: string, context: ViewContext): Card {
  return notice(pinned, context, {
    news: say(context, 'views.undelivered', { channel }),
    tone: 'attention',
    blocks: [paragraph(['⚠️ ', ...phrase(context, 'views.undelivered', { channel: code(channel) })])],
  });
}

/** For a card that goes to the starter because its channel can't be reached. */
export function asDiverted(card: Card, context: ViewContext): Card {
  return fitCard({ ...card, blocks: [footnote(say(context, 'views.diverted')), ...card.blocks] });
}

export function withThreadLink(card: Card, url: string, context: ViewContext): Card {
  const link = footnote({ text: say(context, 'views.openThread'), url });
  return fitCard({ ...card, blocks: [...card.blocks, link] });
}

function alarm(pinned: PinnedRun, news: string, context: ViewContext, blocks: Block[]): Card {
  return notice(pinned, context, {
    headline: `🚨 ${news}`,
    news,
    tone: 'danger',
    blocks: [...blocks, footnote(startedBy(pinned, context, true))],
  });
}
