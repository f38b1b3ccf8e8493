import { useEffect, useRef, useState } from 'react';
import { afterEdits, useStore } from '../store.ts';
import { type Base, keepDraft } from './drafts.ts';

const PAUSE_MS = 250;

export interface KeptDraft {
  base: Base;
  state: 'saved' | 'kept' | 'not_kept';
  /** The text now counts as an edit of this version. With a key, the draft moves there, and the editor must follow. */
  rebase(base: Base, key?: string): void;
}

/** Keeps unsaved work in this browser: after each pause, and when the page or the editor goes away. */
export function useDraft(initialKey: string, initialBase: Base): KeptDraft {
  const store = useStore();
  const [base, setBase] = useState(initialBase);
  const [state, setState] = useState<KeptDraft['state']>(store.text() === base.text ? 'saved' : 'kept');
  const kept = useRef({ key: initialKey, base, revision: 0 });

  const [keep] = useState(() => (): void => {
    const [text, { key, base: current }] = [store.text(), kept.current];
    kept.current.revision = store.state().revision;
    const isKept = keepDraft(key, { text, base: current });
    setState(text === current.text ? 'saved' : isKept ? 'kept' : 'not_kept');
  });

  useEffect(() => {
    // A window in which nothing was typed leaves another window's draft alone.
    const keepIfEdited = (): unknown => kept.current.revision !== store.state().revision && keep();
    const stop = afterEdits(store, PAUSE_MS, keepIfEdited);
    addEventListener('pagehide', keepIfEdited);
    return () => {
      stop();
      removeEventListener('pagehide', keepIfEdited);
      keepIfEdited();
    };
  }, [store, keep]);

  useEffect(() => {
    if (state !== 'not_kept') return;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', askFirst);
    return () => removeEventListener('beforeunload', askFirst);
  }, [state]);

  return {
    base,
    state,
    rebase(next, key = kept.current.key) {
      if (key !== kept.current.key) localStorage.removeItem(kept.current.key);
      Object.assign(kept.current, { key, base: next });
      setBase(next);
      keep();
    },
  };
}
