import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api } from '../../../lib/api.ts';
import { useProjectApi } from '../../../lib/project.ts';
import { type Me, meQuery, queryClient } from '../../../lib/queries.ts';
import { language } from '../../../lib/text.ts';

const FRESH_MS = 15_000;

/** `place` is under the project. The server words some replies, so each language has its own. */
export function useRead<Reply>(place: string): UseQueryResult<Reply> {
  const url = useProjectApi() + place;
  return useQuery({
    queryKey: ['settings', url, language.use()],
    queryFn: ({ signal }) => api<Reply>(url, { signal }),
    refetchInterval: FRESH_MS,
  });
}

export function useList<Item>(place: string): { data: Item[] | undefined; error: Error | null } {
  const { data, error } = useRead<{ items: Item[] }>(place);
  return { data: data?.items, error };
}

type Method = 'PUT' | 'POST' | 'DELETE';

/** Resolves once the page shows the change, which may reach as far as the person's own rights. */
export async function change<Reply = undefined>(method: Method, url: string, body?: object): Promise<Reply> {
  const reply = await api<Reply>(url, { method, body });
  await queryClient.invalidateQueries();
  return reply;
}

/** As `change`, for a place under the project. */
export function useChange(): typeof change {
  const base = useProjectApi();
  return (method, place, body) => change(method, base + place, body);
}

export function useMe(): Pick<Me, 'email' | 'projects'> {
  return useQuery(meQuery).data ?? { email: '', projects: [] };
}
