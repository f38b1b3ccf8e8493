export const RUNBOOK_STATUSES = ['draft', 'active', 'disabled'] as const;
export type RunbookStatus = (typeof RUNBOOK_STATUSES)[number];

/** What a list of runbooks can be put in order by. */
export const SORT_KEYS = ['status', 'rate', 'runs', 'last', 'updated'] as const;
export type SortKey = (typeof SORT_KEYS)[number];
