import type { RunbookSummaryJson as Runbook } from '../../../api/wire.ts';
import type { Sort } from '../../kit/table.tsx';

export const TABS = ['all', 'draft', 'active', 'disabled'] as const;

export interface Filter {
  tab: (typeof TABS)[number];
  words: string;
  tags: string[];
  sort: Sort;
}

/** A runbook that lacks the value comes last, whichever way the list is sorted. */
const SORT_VALUES = new Map<string, (runbook: Runbook) => number | string | null>([
  ['status', ({ status }) => TABS.indexOf(status)],
  ['rate', ({ figures }) => figures.success_rate],
  ['runs', ({ figures }) => figures.runs],
  ['last', ({ figures }) => figures.last_run_at],
  ['updated', ({ updated_at }) => updated_at],
]);
const NEWEST_FIRST = '-updated';

export function isSortable(key: string): boolean {
  return SORT_VALUES.has(key);
}

export function filterIn(params: URLSearchParams): Filter {
  const sort = params.get('sort') ?? NEWEST_FIRST;
  return {
    tab: TABS.find((tab) => tab === params.get('status')) ?? 'all',
    words: params.get('q') ?? '',
    tags: params.getAll('tag'),
    sort: { key: sort.replace(/^-/, ''), descending: sort.startsWith('-') },
  };
}

export function paramsOf({ tab, words, tags, sort }: Filter): URLSearchParams {
  const params = new URLSearchParams(tags.map((tag) => ['tag', tag]));
  const order = (sort.descending ? '-' : '') + sort.key;
  if (tab !== 'all') params.set('status', tab);
  if (words) params.set('q', words);
  if (order !== NEWEST_FIRST) params.set('sort', order);
  return params;
}

/** Those with every word in their name or slug, and with any of the tags. */
export function matching(runbooks: readonly Runbook[], { words, tags }: Filter): Runbook[] {
  const wanted = folded(words).match(/\S+/g) ?? [];
  return runbooks.filter((runbook) => {
    const name = folded(`${runbook.name} ${runbook.slug}`);
    const isTagged = tags.length === 0 || runbook.tags.some((tag) => tags.includes(tag));
    return isTagged && wanted.every((word) => name.includes(word));
  });
}

export function inTab(runbooks: readonly Runbook[], tab: Filter['tab']): Runbook[] {
  return runbooks.filter(({ status }) => tab === 'all' || status === tab);
}

export function sorted(runbooks: readonly Runbook[], { key, descending }: Sort): Runbook[] {
  const read = SORT_VALUES.get(key) ?? (() => null);
  return runbooks.toSorted((one, other) => {
    const [a, b] = [read(one), read(other)];
    if (a === b) return 0;
    if (a === null || b === null) return a === null ? 1 : -1;
    return a < b === descending ? 1 : -1;
  });
}

function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}
