import type { RunViewJson } from '../../../api/wire.ts';
import { api } from '../../lib/api.ts';
import { useProjectApi } from '../../lib/project.ts';
import { queryClient } from '../../lib/queries.ts';
import { addressOf } from './run-state.ts';

export interface OfView {
  run: RunViewJson;
}

/** Acts on a run. It settles once the page shows what came of that, be it a refusal. */
export function useAct(): (run: string, body: object) => Promise<void> {
  const project = useProjectApi();
  return (run, body) =>
    api(`${project}${addressOf(run)}/actions`, { method: 'POST', body }).finally(() =>
      queryClient.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).endsWith('/view') }),
    );
}
