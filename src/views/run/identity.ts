import { definitionOf, type PinnedRun } from '../../engine/plan.ts';
import type { RunStatus } from '../../engine/run-state.ts';
import { shorten } from '../../text/shorten.ts';
import type { Card } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { say } from './words.ts';

const NAME_LENGTH = 100;

export const STATUS_LOOKS: Record<RunStatus, { icon: string; tone: Card['tone'] }> = {
  queued: { icon: '⏳', tone: 'neutral' },
  running: { icon: '▶️', tone: 'neutral' },
  paused: { icon: '⏸️', tone: 'danger' },
  awaiting_approval: { icon: '✋', tone: 'attention' },
  awaiting_input: { icon: '💬', tone: 'attention' },
  completed: { icon: '✅', tone: 'good' },
  failed: { icon: '❌', tone: 'danger' },
  cancelling: { icon: '⏹️', tone: 'attention' },
  cancelled: { icon: '⏹️', tone: 'neutral' },
};

/** The name and number that people know a run by: those on the card that shows it. */
export function titleOf(pinned: PinnedRun, context: ViewContext): string {
  const { mode, thread } = pinned.run.header;
  const name = shorten(definitionOf(pinned, thread.runbook).name, NAME_LENGTH);
  return say(context, `views.title_${mode}`, { name, number: thread.number });
}

/** The news comes first, as a lock screen cuts the line; only the mark of a test goes before it. */
export function summaryOf(pinned: PinnedRun, news: string, context: ViewContext): string {
  const { mode, thread } = pinned.run.header;
  const name = shorten(definitionOf(pinned, thread.runbook).name, NAME_LENGTH / 2);
  return say(context, `views.summary_${mode}`, { news: shorten(news, 120), name, number: thread.number });
}
