import { useRef } from 'react';

const REMEMBERED = 50;

/** Newest first, for every composer. It is not stored, as inputs may be confidential. */
let sent: string[] = [];

interface Recall {
  remember(words: string): void;
  /** One step older (1) or newer (-1). Past the newest is what was being typed. */
  step(direction: 1 | -1, typed: string): string;
}

export function useRecall(): Recall {
  const place = useRef({ index: -1, draft: '' });
  return {
    remember(words) {
      sent = [words, ...sent.filter((earlier) => earlier !== words)].slice(0, REMEMBERED);
      place.current.index = -1;
    },
    step(direction, typed) {
      if (typed !== sent[place.current.index]) place.current = { index: -1, draft: typed };
      place.current.index = Math.max(-1, Math.min(sent.length - 1, place.current.index + direction));
      return sent[place.current.index] ?? place.current.draft;
    },
  };
}
