import { type Problem, Refusal } from '../core/refusal.ts';
import { type Message, msg } from '../text/message.ts';
import { withSuggestion } from '../text/nearest.ts';
import { shorten } from '../text/shorten.ts';
import { LIMITS } from './limits.ts';

const PROBLEMS_TOLD = 5;

/** As many problems as a person can use, and a last one that says there are more. */
export function listed(problems: readonly Problem[]): Problem[] {
  const next = problems[LIMITS.problems];
  if (!next) return [...problems];
  const message = msg('definition.moreProblems');
  return [...problems.slice(0, LIMITS.problems), { ...next, message }];
}

/** A refusal whose reason names the first few problems, for callers that show nothing else. */
export function summarized(problems: readonly Problem[]): Refusal {
  const told = problems.slice(0, PROBLEMS_TOLD).map(({ message }) => message);
  return new Refusal('invalid', told.reduce(sentences), listed(problems));
}

/** A user's value, short enough to be quoted in a message. */
export function quoted(value: unknown): string {
  return shorten(typeof value === 'object' ? JSON.stringify(value) : String(value), 80);
}

export function joined(names: readonly unknown[]): string {
  return shorten(names.map(String).join(', '), 400);
}

export function sentences(first: Message, second: Message): Message {
  return msg('core.sentences', { first, second });
}

/** Adds the nearest match to a problem or, when nothing is near, the fallback. */
export function withHint(
  problem: Message,
  typed: string,
  candidates: readonly string[],
  fallback: Message,
): Message {
  const suggested = withSuggestion(problem, typed, candidates);
  return suggested === problem && candidates.length > 0 ? sentences(problem, fallback) : suggested;
}
