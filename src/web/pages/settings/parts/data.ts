import type { UseQueryResult } from '@tanstack/react-query';
import type { List } from '../../../../api/wire.ts';
import { useRead } from '../../../common/queries.ts';
import { api } from '../../../lib/api.ts';
import { useProjectApi } from '../../../lib/project.ts';
import { queryClient } from '../../../lib/queries.ts';
import { language } from '../../../lib/text.ts';

const FRESH_MS = 15_000;

/** The server words some replies, so a change of language reads them again. */
export function useSetting<Reply>(place: string): UseQueryResult<Reply> {
  return useRead(place, { revision: language.use(), refetchInterval: FRESH_MS });
}

export function useList<Item>(place: string): { data: Item[] | undefined; error: Error | null } {
  const { data, error } = useSetting<List<Item>>(place);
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
