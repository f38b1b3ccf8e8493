import type { UseQueryOptions } from '@tanstack/react-query';
import type { List, RunbookJson, RunbookSummaryJson } from '../../../api/wire.ts';
import { runbookAddress, useRead } from '../../common/queries.ts';
import { api } from '../../lib/api.ts';

/** Never from the cache of an earlier visit: an edit must start from the newest version. */
export function runbookQuery(projectApi: string, slug: string): UseQueryOptions<RunbookJson> {
  const address = projectApi + runbookAddress(slug);
  return { queryKey: ['editor', address], queryFn: ({ signal }) => api(address, { signal }), gcTime: 0 };
}

/** Read once for each visit, however many fields ask. */
export function useRunbooks(): RunbookSummaryJson[] | undefined {
  return useRead<List<RunbookSummaryJson>>('/runbooks', { gcTime: 0, refetchOnMount: false }).data?.items;
}
