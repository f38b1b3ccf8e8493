import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query';
import type { List, RunbookSummaryJson } from '../../api/wire.ts';
import { api, path } from '../lib/api.ts';
import { useProjectApi } from '../lib/project.ts';

export const EXAMPLE = 'hello';

interface Options<Data> extends Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'> {
  /** When this changes, the address is read again. What it gave before stays meanwhile. */
  revision?: unknown;
}

export function runbookAddress(slug: string): string {
  return path`/runbooks/${slug}`;
}

/** Reads an address under the project. The query's key begins with the whole address. */
export function useRead<Data>(
  address: string,
  { revision, ...options }: Options<Data> = {},
): UseQueryResult<Data> {
  const whole = useProjectApi() + address;
  return useQuery({
    queryKey: [whole, revision],
    placeholderData: (data, before) => (before?.queryKey[0] === whole ? data : undefined),
    queryFn: ({ signal }) => api<Data>(whole, { signal }),
    ...options,
  });
}

/** Reads a list under the project, a page at a time. When the address changes, the last list stays until the next is here. */
export function useGrowingList<Page extends List<unknown>>(
  address: string,
  refetchInterval?: number,
): UseInfiniteQueryResult<Page[]> {
  const whole = useProjectApi() + address;
  return useInfiniteQuery({
    queryKey: [whole, 'pages'],
    queryFn: ({ pageParam, signal }) => api<Page>(whole, { query: { cursor: pageParam }, signal }),
    initialPageParam: '',
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages,
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}

/** Whether this person could run the example. Undefined until that is known. */
export function useHasExample(enabled = true): boolean | undefined {
  const { data, isError } = useRead<List<RunbookSummaryJson>>(`/runbooks?runnable=true&q=${EXAMPLE}`, {
    enabled,
  });
  return isError ? false : data?.items.some(({ slug }) => slug === EXAMPLE);
}
