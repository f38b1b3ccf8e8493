import { distance } from 'fastest-levenshtein';
import { type Message, msg } from './message.ts';

/** The candidate that a person most likely meant, if any is close enough to be worth offering. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  const wanted = typed.toLowerCase();
  let best: string | undefined;
  let bestScore = Math.min(Math.max(2, Math.floor(wanted.length / 3)), wanted.length - 1) + 1;
  for (const candidate of candidates) {
    const name = candidate.toLowerCase();
    const isStart = wanted.length >= 3 && name.startsWith(wanted);
    if (!isStart && Math.abs(name.length - wanted.length) >= bestScore) continue;
    const score = isStart ? Math.min(name.length - wanted.length, 1.5) : distance(wanted, name);
    if (score < bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** Adds "Did you mean …?" to a problem, when there is something to suggest. */
export function withSuggestion(problem: Message, typed: string, candidates: Iterable<string>): Message {
  const suggestion = nearest(typed, candidates);
  return suggestion === undefined ? problem : msg('core.didYouMean', { problem, suggestion });
}
