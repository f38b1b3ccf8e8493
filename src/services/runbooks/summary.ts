import type { Role } from '../../core/actor.ts';
import type { RunbookStatus } from '../../core/runbook-list.ts';
import { normalSlug } from '../../definition/slug.ts';
import type { RunStatus } from '../../engine/run-state.ts';
import type { ConnectionSummaries } from '../../store/connections.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import { nearest } from '../../text/nearest.ts';
import { type Graph, reachIn } from './graph.ts';
import { mayRun, type WorkerAccess, workerAccess } from './workers.ts';

const BADGES = {
  completed: 'success',
  paused: 'incomplete',
  failed: 'incomplete',
  cancelled: 'cancelled',
  queued: 'in_progress',
  running: 'in_progress',
  awaiting_approval: 'in_progress',
  awaiting_input: 'in_progress',
  cancelling: 'in_progress',
} as const satisfies Record<RunStatus, string>;

export interface RunbookSummary extends RunbookRecord {
  workers: WorkerAccess;
  /** Whether the caller could start it now. */
  mayRun: boolean;
  /** From 0 to 1; undefined until a live run has completed. */
  successRate?: number;
  badge?: (typeof BADGES)[RunStatus];
}

export interface RunbookQuery {
  /** Words, all of which must occur, and `#tag`s, one of which must be there. */
  text?: string;
  status?: RunbookStatus;
  /** Only those that the caller could start now. */
  runnable?: boolean;
}

/** The store gives the same record until a runbook changes, and copying thousands anew would be most of a list's cost. */
const lastSummaries = new WeakMap<RunbookRecord, RunbookSummary>();

export function summaryOf(
  runbook: RunbookRecord,
  graph: Graph,
  connections: ConnectionSummaries,
  role: Role,
): RunbookSummary {
  const { slug, opened, status, callableOnly, tally, latestRun } = runbook;
  const workers = workerAccess(opened, reachIn(graph, slug), connections);
  const isRunnable = status === 'active' && !callableOnly && mayRun(role, workers);
  const last = lastSummaries.get(runbook);
  if (last?.workers === workers && last.mayRun === isRunnable) return last;
  const summary = {
    ...runbook,
    workers,
    mayRun: isRunnable,
    successRate: tally.completed > 0 ? tally.clean / tally.completed : undefined,
    badge: latestRun && BADGES[latestRun.status],
  };
  lastSummaries.set(runbook, summary);
  return summary;
}

/** Matches in a slug or name come first. When nothing matches, the nearest spelling of each word is tried. */
export function search(
  all: RunbookSummary[],
  { text = '', status, runnable }: RunbookQuery,
): RunbookSummary[] {
  const runbooks = all.filter(
    (runbook) => (!status || runbook.status === status) && (!runnable || runbook.mayRun),
  );
  const terms = wordsIn(text);
  if (terms.length === 0) return runbooks;
  const found = matching(runbooks, terms);
  if (found.length > 0) return found;
  const vocabulary = new Set(
    runbooks.flatMap(({ slug, name, tags }) => [
      slug,
      ...normalSlug(`${slug} ${name}`).split(/[\s-]+/),
      ...tags.map(asHashtag),
    ]),
  );
  return matching(
    runbooks,
    terms.map((term) => nearest(term, vocabulary) ?? term),
  );
}

function matching(runbooks: RunbookSummary[], terms: string[]): RunbookSummary[] {
  const hashtags = terms.filter((term) => term.startsWith('#'));
  const words = terms.filter((term) => !term.startsWith('#'));
  const tagged = runbooks.filter(
    ({ tags }) => hashtags.length === 0 || tags.some((tag) => hashtags.includes(asHashtag(tag))),
  );
  const byName = named(tagged, words);
  const byAnything = tagged.filter(({ slug, name, description, tags }) =>
    hasWords(words, [slug, name, description, ...tags]),
  );
  return [...new Set([...byName, ...byAnything])];
}

export function wordsIn(text: string): string[] {
  return [...new Set(normalSlug(text).match(/\S+/g))];
}

/** Those with every word in their slug or name. */
export function named(runbooks: RunbookSummary[], words: string[]): RunbookSummary[] {
  return words.length === 0 ? runbooks : runbooks.filter(({ slug, name }) => hasWords(words, [slug, name]));
}

function hasWords(words: string[], texts: string[]): boolean {
  const text = normalSlug(texts.join('\n'));
  return words.every((word) => text.includes(word));
}

function asHashtag(tag: string): string {
  return `#${normalSlug(tag).replace(/\s+/g, '-')}`;
}
