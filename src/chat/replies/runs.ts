import { type RunFamily, waitingMember } from '../../engine/family.ts';
import type { RunHeader } from '../../engine/header.ts';
import { definitionOf, placeOf } from '../../engine/plan.ts';
import { isFinal, RUN_STATUSES, type RunStatus, stateOf } from '../../engine/run-state.ts';
import { type ActionName, awaitsPerson } from '../../engine/step-state.ts';
import type { Caller } from '../../services/context.ts';
import type { RunRow } from '../../services/runs/index.ts';
import { msg } from '../../text/message.ts';
import type { Block, Button } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { decodePress, encodePress, type Press } from '../../views/press.ts';
import { cancelButton, logsButton, waitButtons } from '../../views/run/buttons.ts';
import { progressOf, runCard } from '../../views/run/card.ts';
import { STATUS_LOOKS } from '../../views/run/identity.ts';
import { calledInTest } from '../../views/run/rehearsal.ts';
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
  footnote,
  joined,
  type Line,
  nameOf,
  oneLine,
  paragraph,
  phrase,
  say,
} from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import { keep } from '../notes.ts';
import { qualified, type Target, type Visit } from '../visit.ts';
import { cardReply, notice, titled } from './notice.ts';
import { withRunbook } from './runbooks.ts';

const MOST_RUNS = 15;
const MOST_OFFERED = 8;
const WAITING = ['paused', 'awaiting_approval', 'awaiting_input'] as const;

/** The states in which each word makes sense. */
const FITTING: Record<ActionName | 'logs', readonly RunStatus[]> = {
  approve: ['awaiting_approval'],
  reject: ['awaiting_approval'],
  answer: ['awaiting_input'],
  retry: ['paused'],
  skip: WAITING,
  skip_item: ['paused'],
  cancel: RUN_STATUSES.filter((status) => !isFinal(status)),
  logs: RUN_STATUSES,
};

export async function runStatus(visit: Visit, { caller, run }: Target): Promise<Reply> {
  const { runs } = visit.services;
  const family = await runs.get(caller, run);
  const card = runCard(family, visit.view, await calledInTest(family, (id) => runs.get(caller, id)));
  const blocks = card.blocks.map((block) =>
    block.type === 'buttons' ? privateButtons(block.buttons) : block,
  );
  const buttons = await threadButtons(visit, family.run.header);
  return cardReply({ ...card, blocks: [...blocks, { type: 'buttons', buttons }] });
}

export async function unfinishedRuns(visit: Visit): Promise<Reply> {
  const { services, caller, view } = visit;
  const rows = await services.runs.unfinished(caller, MOST_RUNS + 1);
  const families = await familiesOf(visit, caller, rows.slice(0, MOST_RUNS));
  const unfinished = families.filter(({ run }) => !isFinal(run.status));
  if (unfinished.length === 0) return notice(view, msg('chat.nothingUnfinished'));
  return titled(say(view, 'chat.unfinishedTitle'), [
    ...unfinished.flatMap((family) => entryOf(visit, family, [detailsButton(view, family)])),
    footnote(rows.length > MOST_RUNS && say(view, 'chat.onlyNewest', { limit: MOST_RUNS })),
  ]);
}

/** Even when only one run fits, it may not be the one that they mean. */
export async function offerRuns(visit: Visit, word: keyof typeof FITTING, comment?: string): Promise<Reply> {
  const { services, caller, view } = visit;
  const statuses = FITTING[word];
  const { items, next } = await services.runs.list(caller, { statuses, limit: MOST_OFFERED });
  const families = (await familiesOf(visit, caller, items)).filter((family) =>
    statuses.includes((waitingMember(family) ?? family).run.status),
  );
  const typed = word.replace('_', ' ');
  if (families.length === 0) return notice(view, msg('chat.nothingFits', { word: typed }));
  const buttonsOf = (family: RunFamily): Button[] =>
    word === 'logs'
      ? [logsButton(family, view)]
      : word === 'cancel'
        ? [cancelButton(family, view)]
        : choicesOf(view, family);
  const note = comment && (await keep(visit, 'comment', comment));
  return titled(say(view, 'chat.whichRun'), [
    paragraph(comment && say(view, 'chat.withComment', { comment: oneLine(comment, 500) })),
    ...families.flatMap((family) => {
      const buttons = buttonsOf(family);
      return entryOf(visit, family, note ? carrying(note, [word], buttons) : buttons);
    }),
    footnote(
      next !== undefined && say(view, 'chat.onlyNewest', { limit: MOST_OFFERED }),
      say(view, 'chat.orTypeNumber', { word: typed }),
    ),
  ]);
}

export function history(visit: Visit, name: string): Promise<Reply> {
  const { services, view } = visit;
  return withRunbook(visit, name, async (caller, slug) => {
    const rows = await services.runs.history(caller, slug, MOST_RUNS + 1);
    if (rows.length === 0) return notice(view, msg('chat.neverRun', { slug }));
    return titled(say(view, 'chat.historyTitle', { slug }), [
      ...(await rowsOf(visit, rows.slice(0, MOST_RUNS))),
      footnote(rows.length > MOST_RUNS && say(view, 'chat.onlyNewest', { limit: MOST_RUNS })),
    ]);
  });
}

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

/** What can be done about the step at which a run waits. */
export function choicesOf(view: ViewContext, family: RunFamily): Button[] {
  const waiting = waitingMember(family);
  const wait = waiting?.run.wait;
  return [...(wait ? waitButtons(waiting, wait, view) : []), detailsButton(view, family)];
}

/** A link is a convenience, so a reply goes without one that can't be looked up. */
export async function threadButtons(
  { delivery, view }: Pick<Visit, 'delivery' | 'view'>,
  { id }: RunHeader,
): Promise<Button[]> {
  const url = await delivery.linkToRun(id).catch(() => undefined);
  return url === undefined ? [] : [{ label: say(view, 'views.openThread'), url }];
}

function familiesOf({ services }: Visit, caller: Caller, rows: RunRow[]): Promise<RunFamily[]> {
  const threads = new Set(rows.map(({ threadId }) => threadId));
  return Promise.all([...threads].map((id) => services.runs.get(caller, id)));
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

function detailsButton(view: ViewContext, { run }: RunFamily): Button {
  return { label: say(view, 'chat.details'), press: encodePress({ do: 'status', run: run.header.id }) };
}

/** Leaves only the buttons of the acts that a comment was written for. */
export function carrying(note: string | undefined, words: string[], buttons: Button[]): Button[] {
  return buttons.flatMap((button) => {
    const press = pressOf(button);
    if (press?.do === 'status') return [button];
    const isMeant = press?.do === 'act' && words.includes(press.action);
    return isMeant ? [{ ...button, press: encodePress({ ...press, note }) }] : [];
  });
}

export function offers(buttons: Button[], action: ActionName): boolean {
  return buttons.map(pressOf).some((press) => press?.do === 'act' && press.action === action);
}

function pressOf(button: Button): Press | undefined {
  return 'press' in button ? decodePress(button.press) : undefined;
}

function privateButtons(buttons: Button[]): Block {
  const marked = buttons.map((button) => {
    const press = pressOf(button);
    return press?.do === 'act' ? { ...button, press: encodePress({ ...press, private: true }) } : button;
  });
  return { type: 'buttons', buttons: marked };
}
