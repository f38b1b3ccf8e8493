import type { Surface } from '../../core/actor.ts';
import type { RunName } from '../../engine/header.ts';
import type { ActionName, Aftermath, Preview, StepResult } from '../../engine/step-state.ts';
import type { Message } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { ViewContext } from '../context.ts';
import { say } from '../run/words.ts';
import { bullet, literal } from './markdown.ts';

type Progress = 'started' | 'sent' | 'not_yet' | 'rehearsed' | 'notified' | 'reminded' | 'page_failed';
type Question = 'approval_requested' | 'approval_escalated' | 'input_requested';

export interface Moment {
  at: number;
  run: RunName;
  event: Progress | Question | ActionName | StepResult['status'];
  step?: string;
  attempt?: number;
  round?: number;
  item?: string;
  by?: string;
  surface?: Surface;
  preview?: Preview;
  message?: string;
  error?: Message;
  aftermath?: Aftermath;
}

/** A person's own words matter most afterwards. */
const LONGEST_COMMENT = 2000;

export function momentLine(moment: Moment, ownRun: string, context: ViewContext): string {
  const { at, run, step, event, round, item, attempt = 1, by, surface, preview, message, error } = moment;
  const happened = say(context, `timeline.event_${event}`);
  return bullet(
    new Date(at).toISOString().slice(11, 19),
    run.id !== ownRun && `↳ ${literal(`${run.runbook} #${run.number}`)}`,
    step ? literal(step) : say(context, 'timeline.run'),
    round !== undefined && say(context, 'timeline.round', { round: round + 1 }),
    item !== undefined && literal(item),
    // In a loop the attempt rises with each round too, and would read as a retry.
    round === undefined && attempt > 1 && say(context, 'views.attempt', { attempt }),
    by || error ? `**${happened}**` : happened,
    by && `${literal(by)} (${surface})`,
    preview?.connection && literal(preview.connection),
    preview?.target && literal(preview.target),
    message && literal(message, by ? LONGEST_COMMENT : undefined),
    error && literal(translate(error, context.locale)),
    moment.aftermath && say(context, `timeline.${moment.aftermath}`),
  );
}
