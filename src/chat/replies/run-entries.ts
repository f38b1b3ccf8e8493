import { type RunFamily, waitingMember } from '../../engine/family.ts';
import { definitionOf, placeOf } from '../../engine/plan.ts';
import { stateOf } from '../../engine/run-state.ts';
import { awaitsPerson } from '../../engine/step-state.ts';
import type { RunRow } from '../../services/runs/index.ts';
import type { Block, Button } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { progressOf } from '../../views/run/card.ts';
import { STATUS_LOOKS } from '../../views/run/identity.ts';
import { whoDecides } from '../../views/run/request.ts';
import { roundOf } from '../../views/run/steps.ts';
import {
  aftermathLines,
  failedCleanupLines,
  failureLine,
  setbackLines,
  warningLines,
} from '../../views/run/warnings.ts';
import {
  bold,
  code,
  joined,
  type Line,
  nameOf,
  oneLine,
  paragraph,
  phrase,
  say,
} from '../../views/run/words.ts';
import { qualified, type Visit } from '../visit.ts';
import { privateButtons } from './run-buttons.ts';

/** A run with what it waits for, and buttons. */
export function entryOf(visit: Visit, family: RunFamily, buttons: Button[]): Block[] {
  const { status } = (waitingMember(family) ?? family).run;
  const headline = headlineOf(visit, { ...family.run.header, status }, definitionOf(family).name);
  return [
    paragraph(
      joined([headline, progressOf(family, visit.view)]),
      ...needOf(family, visit.view),
      ...failedCleanupLines(family, visit.view),
    ),
    privateButtons(buttons),
  ];
}

/** A status alone would pass off a run that left something undone as one that went well. */
export function rowsOf(visit: Visit, rows: RunRow[]): Promise<Block[]> {
  const { services, caller, view } = visit;
  return Promise.all(
    rows.map(async (row) => {
      if (!row.hadSetback) return rowOf(visit, row);
      const family = await services.runs.get({ ...caller, project: row.project }, row.id);
      return rowOf(visit, row, setbackLines(family, view));
    }),
  );
}

export function rowOf(visit: Visit, row: RunRow, setbacks: Line[] = []): Block {
  const by = nameOf(visit.view, row.startedBy);
  const started = phrase(visit.view, 'views.startedBy', { by, time: { time: row.startedAt } });
  return paragraph(headlineOf(visit, row, row.runbook), started, ...setbacks);
}

export function needOf(family: RunFamily, view: ViewContext): Line[] {
  const waiting = waitingMember(family);
  const { status, header } = family.run;
  if (status === 'queued' && header.lock)
    return [phrase(view, 'views.queuedFor', { key: code(header.lock.key) })];
  const wait = waiting?.run.wait;
  if (!wait) return [];
  const state = stateOf(waiting.run, wait.step);
  if (awaitsPerson(state)) {
    const message = state.question?.message;
    return [
      joined([code(wait.step), message && oneLine(message, 300)]),
      ...whoDecides(waiting, wait, view, false),
      ...warningLines(family, view),
    ];
  }
  const key = state.cause === 'unknown' ? 'views.may_have_taken_effect' : 'views.pausedAt';
  return [
    phrase(view, key, { step: code(wait.step) }),
    roundOf(waiting, placeOf(waiting, wait.step).parent, view) ?? [],
    failureLine(state, view, 200),
    ...aftermathLines(waiting, view),
  ];
}

function headlineOf(
  visit: Visit,
  { project, number, mode, status }: Pick<RunRow, 'project' | 'number' | 'mode' | 'status'>,
  name: string,
): Line {
  return joined([
    [
      `${STATUS_LOOKS[status].icon} `,
      bold(`${qualified(visit, project, `#${number}`)} ${oneLine(name, 80)}`),
    ],
    say(visit.view, `views.status_${status}`),
    say(visit.view, `views.mode_${mode}`),
  ]);
}
