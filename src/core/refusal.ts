import type { Message } from '../text/message.ts';
import { translate } from '../text/translate.ts';

export type RefusalKind =
  'unauthenticated' | 'forbidden' | 'not_found' | 'conflict' | 'too_large' | 'invalid';

/** One thing wrong with a user's input, and where it is. */
export interface Problem {
  path: readonly (string | number)[];
  message: Message;
  line?: number;
  column?: number;
}

/** A "no" that is meant for the user. Any other error is a fault of ours. */
export class Refusal extends Error {
  readonly kind: RefusalKind;
  readonly reason: Message;
  readonly problems: readonly Problem[];

  constructor(kind: RefusalKind, reason: Message, problems: readonly Problem[] = []) {
    super(translate(reason, 'en'));
    this.name = 'Refusal';
    this.kind = kind;
    this.reason = reason;
    this.problems = problems;
  }
}

/** `['steps', 2, 'url']` reads `steps[2].url`. */
export function formatPath(path: Problem['path']): string {
  return path.map((part, i) => (typeof part === 'number' ? `[${part}]` : i ? `.${part}` : part)).join('');
}
