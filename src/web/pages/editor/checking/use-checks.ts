import { type UseQueryResult, useQueries } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { RunbookJson } from '../../../../api/wire.ts';
import type { Json } from '../../../../core/json.ts';
import { useConnections } from '../../../common/connections.tsx';
import { useMe, useProjectApi } from '../../../lib/project.ts';
import { language } from '../../../lib/text.ts';
import { runbookQuery, useRunbooks } from '../project-data.ts';
import { BLANK } from '../saving/drafts.ts';
import { afterEdits, useEditor, useStore } from '../store.ts';
import type { Report, Surroundings } from './examine.ts';

const PAUSE_MS = 250;

/** Keeps the store's findings up with the text, by the checks that the server will make. */
export function useChecks(slug: string | undefined): void {
  const store = useStore();
  const projectApi = useProjectApi();
  const [locale, connections, runbooks] = [language.use(), useConnections(), useRunbooks()];
  const maxCommandTimeoutSeconds = useMe().server.max_command_timeout;
  const callees = useQueries({
    queries: useEditor(() => store.state().callees).map((callee) => runbookQuery(projectApi, callee)),
    combine: definitionsBySlug,
  });
  const [worker, setWorker] = useState<Worker>();

  useEffect(() => {
    const started = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    started.onmessage = ({ data }: MessageEvent<{ revision: number; report: Report }>) => {
      if (data.revision === store.state().revision) store.report(data.report);
    };
    setWorker(started);
    return () => started.terminate();
  }, [store]);

  useEffect(() => {
    const surroundings: Surroundings = {
      slug,
      locale,
      callees,
      maxCommandTimeoutSeconds,
      connections: connections && Object.fromEntries(connections.map((each) => [each.name, each])),
      runbookSlugs: runbooks?.map((runbook) => runbook.slug),
    };
    function check(): void {
      const [text, { revision }] = [store.text(), store.state()];
      // An empty form isn't greeted with what it lacks.
      if (text === BLANK) store.report({ findings: [] });
      else worker?.postMessage({ text, revision, surroundings });
    }
    check();
    return afterEdits(store, PAUSE_MS, check);
  }, [store, worker, slug, locale, callees, connections, runbooks, maxCommandTimeoutSeconds]);
}

function definitionsBySlug(results: UseQueryResult<RunbookJson>[]): Record<string, Json> {
  return Object.fromEntries(results.flatMap(({ data }) => (data ? [[data.slug, data.definition]] : [])));
}
