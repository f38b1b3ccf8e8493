import type { RunbookJson } from '../../../api/wire.ts';
import { runbookAddress } from '../../common/queries.ts';
import { api } from '../../lib/api.ts';
import { useProjectApi } from '../../lib/project.ts';
import { queryClient } from '../../lib/queries.ts';

export interface OfWhole {
  runbook: RunbookJson;
}

type Change = (rest: string, call: Parameters<typeof api>[1]) => Promise<void>;

/** Sends a change to an address under the runbook's. A refusal may mean that the page was behind, so it is read again either way. */
export function useChange(slug: string): Change {
  const address = useProjectApi() + runbookAddress(slug);
  return (rest, call) =>
    api(address + rest, call).finally(() => queryClient.invalidateQueries({ queryKey: [address] }));
}
