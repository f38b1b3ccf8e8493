import { RUNBOOK_STATUSES, type RunbookStatus, type SortKey } from '../../core/runbook-list.ts';
import type { Page } from '../context.ts';
import { named, type RunbookSummary, wordsIn } from './summary.ts';

const SORT_VALUES: Record<SortKey, (runbook: RunbookSummary) => number | undefined> = {
  status: ({ status }) => RUNBOOK_STATUSES.indexOf(status),
  rate: ({ successRate }) => successRate,
  runs: ({ tally }) => tally.completed,
  last: ({ lastCompletedAt }) => lastCompletedAt,
  updated: ({ updatedAt }) => updatedAt,
};

export interface Browsing {
  /** Words, all of which must be in the slug or name. */
  name?: string;
  /** One of them must be there. */
  tags?: string[];
  status?: RunbookStatus;
  sort?: SortKey;
  order?: 'asc' | 'desc';
  offset?: number;
  limit?: number;
}

export interface Browsed extends Page<RunbookSummary> {
  /** How many each status would give. */
  counts: Record<RunbookStatus, number>;
}

/** Narrows a list, puts it in order and cuts a page from it. Ties keep the order that they came in. */
export function browse(
  runbooks: RunbookSummary[],
  { name = '', tags = [], status, sort, order, offset = 0, limit = runbooks.length }: Browsing,
): Browsed {
  const wanted = new Set(tags);
  const tagged = runbooks.filter(
    (runbook) => wanted.size === 0 || runbook.tags.some((tag) => wanted.has(tag)),
  );
  const found = named(tagged, wordsIn(name));
  const counts = { draft: 0, active: 0, disabled: 0 };
  for (const runbook of found) counts[runbook.status] += 1;

  const items = found.filter((runbook) => !status || runbook.status === status);
  if (sort) items.sort(by(SORT_VALUES[sort], order === 'desc' ? -1 : 1));
  const end = offset + limit;
  return { items: items.slice(offset, end), next: end < items.length ? String(end) : undefined, counts };
}

export function tagsOf(runbooks: RunbookSummary[]): string[] {
  return [...new Set(runbooks.flatMap(({ tags }) => tags))];
}

/** One that lacks the value comes last, in either direction. */
function by<Item>(
  read: (item: Item) => number | undefined,
  direction: number,
): (one: Item, other: Item) => number {
  return (one, other) => {
    const [a, b] = [read(one), read(other)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (a - b) * direction;
  };
}
