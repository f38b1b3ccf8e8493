import type { RunFamily } from '../../engine/family.ts';
import type { Caller } from '../../services/context.ts';
import type { RunRow } from '../../services/runs/index.ts';
import type { MessageKey } from '../../text/message.ts';
import type { Block, Card } from '../../views/card.ts';
import { fitCard } from '../../views/fit.ts';
import { footnote, say } from '../../views/run/words.ts';
import type { Visit } from '../visit.ts';
import { choicesOf } from './run-buttons.ts';
import { entryOf, rowOf, rowsOf } from './run-entries.ts';
import { pickerBlock, runnableOptions } from './runbooks.ts';

/** Together they stay within a card's blocks. */
const MOST = { waiting: 8, running: 8, recent: 5 };
const FINISHED = ['completed', 'failed', 'cancelled'] as const;

/** It covers all of the speaker's projects, so that nothing waits for them unseen. */
export async function home(visit: Visit): Promise<Card> {
  const { services, caller, view } = visit;
  const projects = (await services.projects.list(caller)).map(({ name }) => name);
  // Someone with no project is refused in the one that they were taken to.
  const callers = projects.length > 0 ? projects.map((project) => ({ ...caller, project })) : [caller];
  const [options, ...parts] = await Promise.all([
    projects.includes(caller.project) ? runnableOptions(visit, '') : [],
    ...callers.map((inProject) => runsOf(visit, inProject)),
  ]);
  const waiting = parts.flatMap((part) => part.waiting);
  const shown = new Set(waiting.slice(0, MOST.waiting).map(({ run }) => run.header.id));
  const running = newestFirst(parts.flatMap((part) => part.running)).filter(({ id }) => !shown.has(id));
  const recent = await rowsOf(visit, newestFirst(parts.flatMap((part) => part.recent)).slice(0, MOST.recent));

  const section = (title: MessageKey, entries: Block[][], limit: number): Block[] => [
    { type: 'title', text: say(view, title) },
    ...entries.slice(0, limit).flat(),
    footnote(
      entries.length === 0 && say(view, 'chat.nothingHere'),
      entries.length > limit && say(view, 'chat.onlyNewest', { limit }),
    ),
  ];
  const requests = waiting.map((family) => entryOf(visit, family, choicesOf(view, family)));
  return fitCard({
    summary: say(view, 'chat.waitingTitle'),
    tone: waiting.length > 0 ? 'attention' : 'neutral',
    blocks: [
      ...(options.length > 0 ? [pickerBlock(visit, options)] : []),
      ...section('chat.waitingTitle', requests, MOST.waiting),
      ...section(
        'chat.runningTitle',
        running.map((row) => [rowOf(visit, row)]),
        MOST.running,
      ),
      ...section(
        'chat.recentTitle',
        recent.map((row) => [row]),
        MOST.recent,
      ),
    ],
  });
}

async function runsOf(
  { services: { runs } }: Visit,
  caller: Caller,
): Promise<{ waiting: RunFamily[]; running: RunRow[]; recent: RunRow[] }> {
  const [waiting, running, recent] = await Promise.all([
    runs.waitingFor(caller, MOST.waiting + 1),
    runs.unfinished(caller, MOST.waiting + MOST.running + 1),
    runs.list(caller, { statuses: FINISHED, ownThread: true, limit: MOST.recent }),
  ]);
  return { waiting, running, recent: recent.items };
}

function newestFirst(rows: RunRow[]): RunRow[] {
  return rows.toSorted((a, b) => b.startedAt - a.startedAt);
}
