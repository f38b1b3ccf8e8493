import type { RunJson, StepJson } from '../../api/wire.ts';
import type { StepStatus } from '../../engine/step-state.ts';
import { msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { say } from '../output.ts';

const MARKS: Partial<Record<StepStatus, string>> = {
  completed: '✓',
  failed: '✗',
  skipped: '-',
  cancelled: '-',
};
const LONGEST_DETAIL = 2000;

/** All that there is to tell of a run so far, each under a key that stays the same from one look to the next. */
export function progressOf(run: RunJson): [key: string, text: string][] {
  const ended = [...run.steps, ...run.finally]
    // A loop that is paused at an inner step reads as failed, but has not ended.
    .filter(({ status, ended_at, steps }) => MARKS[status] && !(status === 'failed' && steps && !ended_at))
    .map((step): [string, string] => [`${step.name}/${step.attempt}/${step.status}`, endedLine(step)]);
  if (run.status === 'queued') return [['queued', say(msg('cli.queued'))]];
  const past = [...ended, ...run.warnings.map((warning): [string, string] => [warning, warning])];
  if (!run.waiting) return past;
  const { status, step, attempt, run: id, who } = run.waiting;
  const held = stepsOf(run, id).find(({ name }) => name === step);
  const headline = `… ${step}: ${say(msg(`views.status_${status}`))} · ${run.url}`;
  const isTold = held !== undefined && run.steps.includes(held);
  const detail = status === 'paused' ? !isTold && held?.error : held?.message;
  return [...past, [[id, step, attempt, status, ...who].join('/'), withDetails(headline, detail, ...who)]];
}

function endedLine(step: StepJson): string {
  const { name, type, status, error, output } = step;
  return withDetails(
    `${MARKS[status]} ${name}${status === 'skipped' || status === 'cancelled' ? `: ${say(msg(`timeline.event_${status}`))}` : ''}`,
    step.would_have_sent && say(msg('timeline.event_rehearsed')),
    type === 'notify' && typeof output?.message === 'string' && output.message,
    error,
  );
}

/** Behind a bar, a step's text can't pass for a line of ours or for a command to the CI service. */
function withDetails(headline: string, ...details: (string | false | null | undefined)[]): string {
  const lines = details.flatMap((detail) =>
    detail ? shorten(detail, LONGEST_DETAIL).trimEnd().split('\n') : [],
  );
  return [headline, ...lines.map((line) => `  | ${line}`)].join('\n');
}

/** The steps, inner ones too, of the run or the awaited child that has this id. */
function stepsOf(run: RunJson, id: string): StepJson[] {
  const withInner = (step: StepJson): StepJson[] => [step, ...(step.steps ?? []).flatMap(withInner)];
  if (run.id === id) return run.steps.flatMap(withInner);
  return run.children.flatMap((child) => (child.run ? stepsOf(child.run, id) : []));
}
