import { useQuery } from '@tanstack/react-query';
import type { Option } from '../../../views/card.ts';
import { api, path } from '../../lib/api.ts';
import { useProject } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';

export interface Hint {
  /** What the composer holds once the hint is taken. */
  words: string;
  about: string;
}

const WORDS = {
  run: 'console.hintRun',
  test: 'console.hintTest',
  approve: 'console.hintApprove',
  reject: 'console.hintReject',
  retry: 'console.hintRetry',
  skip: 'console.hintSkip',
  cancel: 'console.hintCancel',
  status: 'console.hintStatus',
  logs: 'console.hintLogs',
  history: 'console.hintHistory',
  list: 'console.hintList',
  show: 'console.hintShow',
  login: 'console.hintLogin',
  whoami: 'console.hintWhoami',
  help: 'console.hintHelp',
} as const;

const NAMING_RUNBOOK = /^(run|test|show|history) +(\S*)$/i;
const MOST_HINTS = 6;

/** Ways to go on from what has been typed: a word, and then a runbook where the word takes one. */
export function useHints(typed: string): Hint[] {
  const t = useText();
  const { name } = useProject();
  const [, word, query] = NAMING_RUNBOOK.exec(typed) ?? [];
  const { data: runbooks = [] } = useQuery({
    queryKey: ['console', name, 'runbooks', query],
    queryFn: ({ signal }) => api<Option[]>(path`/console/${name}/runbooks`, { query: { query }, signal }),
    enabled: query !== undefined,
    staleTime: 10_000,
  });
  const hints = word
    ? runbooks.map(({ label, value }) => ({ words: `${word} ${value}`, about: label }))
    : Object.entries(WORDS)
        .filter(([words]) => typed && words.startsWith(typed.toLowerCase()))
        .map(([words, about]) => ({ words, about: t(about) }));
  return hints.filter(({ words }) => words !== typed).slice(0, MOST_HINTS);
}
