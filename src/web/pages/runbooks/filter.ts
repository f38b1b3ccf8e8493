import { RUNBOOK_STATUSES, SORT_KEYS } from '../../../core/runbook-list.ts';
import type { Sort } from '../../kit/table.tsx';

export const TABS = ['all', ...RUNBOOK_STATUSES] as const;

export interface Filter {
  tab: (typeof TABS)[number];
  words: string;
  tags: string[];
  sort: Sort;
}

const ROWS_AT_ONCE = 50;
const NEWEST_FIRST = '-updated';

export function isSortable(key: string): boolean {
  return SORT_KEYS.some((each) => each === key);
}

export function filterIn(params: URLSearchParams): Filter {
  const asked = params.get('sort') ?? '';
  const sort = isSortable(asked.replace(/^-/, '')) ? asked : NEWEST_FIRST;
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

/** The same, as the API takes it. */
export function queryOf({ tab, words, tags, sort }: Filter): URLSearchParams {
  return new URLSearchParams([
    ...tags.map((tag) => ['tag', tag]),
    ['status', tab === 'all' ? '' : tab],
    ['name', words.trim()],
    ['sort', sort.key],
    ['order', sort.descending ? 'desc' : 'asc'],
    ['limit', String(ROWS_AT_ONCE)],
  ]);
}
