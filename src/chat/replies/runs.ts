import { type RunFamily, waitingMember } from '../../engine/family.ts';
import { isFinal, RUN_STATUSES, type RunStatus } from '../../engine/run-state.ts';
import type { ActionName } from '../../engine/step-state.ts';
import type { Caller } from '../../services/context.ts';
import type { RunRow } from '../../services/runs/index.ts';
import { msg } from '../../text/message.ts';
import type { Button } from '../../views/card.ts';
import { cancelButton, logsButton } from '../../views/run/buttons.ts';
import { runCard } from '../../views/run/card.ts';
import { calledInTest } from '../../views/run/rehearsal.ts';
import { footnote, oneLine, paragraph, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import { keep } from '../notes.ts';
import type { Target, Visit } from '../visit.ts';
import { cardReply, notice, titled } from './notice.ts';
import { carrying, choicesOf, detailsButton, privateButtons, threadButtons } from './run-buttons.ts';
import { entryOf, rowsOf } from './run-entries.ts';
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

function familiesOf({ services }: Visit, caller: Caller, rows: RunRow[]): Promise<RunFamily[]> {
  const threads = new Set(rows.map(({ threadId }) => threadId));
  return Promise.all([...threads].map((id) => services.runs.get(caller, id)));
}
