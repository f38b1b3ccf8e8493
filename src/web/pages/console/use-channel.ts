import { useMutation } from '@tanstack/react-query';
import { useCallback, useEffect, useMemo, useState } from 'react';
import type { Changes, ConsoleMessage, History } from '../../../chat/console/wire.ts';
import { ApiError, api, isRefusal, path } from '../../lib/api.ts';
import { noticeLostRights } from '../../lib/queries.ts';
import { type Known, merge, type Thread, threadsOf } from './timeline.ts';

const RECONNECT_MS = 1000;

interface Listener {
  onHistory(history: History): void;
  onMessages(messages: ConsoleMessage[]): void;
  /** Null once the server answers again. */
  onTrouble(error: Error | null): void;
}

export interface Channel {
  /** Undefined until the history has arrived. */
  threads?: Thread[];
  trouble: Error | null;
  earlier?: { load(): void; busy: boolean; error: Error | null };
  add(messages: ConsoleMessage[]): void;
}

/** A project's console, kept up to date. */
export function useChannel(project: string): Channel {
  const [known, setKnown] = useState<Known>(new Map());
  const [loaded, setLoaded] = useState<{ before?: string }>();
  const [trouble, onTrouble] = useState<Error | null>(null);
  const add = useCallback((messages: ConsoleMessage[]) => setKnown((old) => merge(old, messages)), []);
  const onHistory = useCallback(
    ({ messages, before }: History) => {
      add(messages);
      setLoaded({ before });
    },
    [add],
  );

  useEffect(() => {
    const leaving = new AbortController();
    void follow(project, { onHistory, onMessages: add, onTrouble }, leaving.signal);
    return () => leaving.abort();
  }, [project, add, onHistory]);

  const { mutate, isPending, error } = useMutation({
    mutationFn: () => api<History>(path`/console/${project}/messages`, { query: loaded }),
    onSuccess: onHistory,
  });
  const threads = useMemo(() => loaded && threadsOf(known, loaded.before), [known, loaded]);
  const earlier = loaded?.before ? { load: () => mutate(), busy: isPending, error } : undefined;
  return { threads, trouble, earlier, add };
}

/** Long polling. A hidden tab asks nothing, and catches up when it is shown. */
async function follow(project: string, listener: Listener, signal: AbortSignal): Promise<void> {
  let after: number | undefined;
  let wait = true;
  while (!signal.aborted) {
    try {
      if (after === undefined) {
        const history = await api<History>(path`/console/${project}/messages`, { signal });
        listener.onHistory(history);
        after = history.position;
      } else {
        const query: Record<string, string | number> = { after, wait: String(wait) };
        const changes = await api<Changes>(path`/console/${project}/changes`, { query, signal });
        if ('messages' in changes) listener.onMessages(changes.messages);
        after = 'position' in changes ? changes.position : undefined;
      }
      listener.onTrouble(null);
      wait = true;
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) throw error;
      listener.onTrouble(error);
      if (isRefusal(error)) return noticeLostRights(error);
      // The next answer should come at once, to show that the server is back.
      wait = false;
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
    if (document.hidden) {
      await new Promise((resolve) =>
        document.addEventListener('visibilitychange', resolve, { once: true, signal }),
      );
    }
  }
}
