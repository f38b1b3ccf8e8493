import { type UseQueryOptions, useQuery } from '@tanstack/react-query';
import type { List, RunbookJson, RunbookSummaryJson } from '../../../api/wire.ts';
import type { ConnectionSummary } from '../../../definition/schema/connection.ts';
import { api, path } from '../../lib/api.ts';
import { useProjectApi } from '../../lib/project.ts';

export type Connection = ConnectionSummary & { name: string };

export function runbookAddress(projectApi: string, slug: string): string {
  return projectApi + path`/runbooks/${slug}`;
}

/** Never from the cache of an earlier visit: an edit must start from the newest version. */
export function runbookQuery(projectApi: string, slug: string): UseQueryOptions<RunbookJson> {
  return fresh(runbookAddress(projectApi, slug));
}

export function useConnections(): Connection[] | undefined {
  return useList('connections');
}

export function useRunbooks(): RunbookSummaryJson[] | undefined {
  return useList('runbooks');
}

function useList<Item>(name: string): Item[] | undefined {
  const query = fresh<List<Item>>(`${useProjectApi()}/${name}`);
  return useQuery({ ...query, refetchOnMount: false }).data?.items;
}

function fresh<Data>(address: string): UseQueryOptions<Data> {
  return {
    queryKey: ['editor', address],
    queryFn: ({ signal }) => api<Data>(address, { signal }),
    gcTime: 0,
  };
}
