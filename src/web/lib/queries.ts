import { MutationCache, QueryCache, QueryClient, queryOptions } from '@tanstack/react-query';
import type { z } from 'zod';
import type { me } from '../../api/openapi/replies/people.ts';
import { ApiError, api, isRefusal } from './api.ts';

/** Only a person has a session, so `id` is an e-mail address. */
export type Me = z.output<typeof me>;

/** Null while nobody is signed in. */
export const meQuery = queryOptions({
  queryKey: ['me'],
  queryFn: ({ signal }) =>
    api<Me>('/api/v1/me', { signal }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 401) return null;
      throw error;
    }),
  staleTime: 30_000,
});

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeLostRights }),
  mutationCache: new MutationCache({ onError: noticeLostRights }),
  defaultOptions: {
    // The server may be on this machine, and a press must never wait to be sent later.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 2 && !isRefusal(error) },
    mutations: { networkMode: 'always' },
  },
});

/** After a refusal, the sign-in may have ended or the role changed, and the whole app should follow. */
export function noticeLostRights(error: unknown): void {
  if (!isRefusal(error) || (error.status !== 401 && error.status !== 403)) return;
  void queryClient.invalidateQueries(meQuery, { cancelRefetch: false });
}
