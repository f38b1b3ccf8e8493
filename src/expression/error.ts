import { type Message, type MessageKey, type MessageParam, msg } from '../text/message.ts';
import { translate } from '../text/translate.ts';

/** A fault in a user's expression or template, or in the values it met. */
export class ExpressionError extends Error {
  readonly reason: Message;
  /** The path up to and including its first missing part, when an undefined name is the cause. */
  readonly undefinedPath?: readonly string[];

  constructor(reason: Message, undefinedPath?: readonly string[]) {
    super(translate(reason, 'en'));
    this.name = 'ExpressionError';
    this.reason = reason;
    if (undefinedPath) this.undefinedPath = undefinedPath;
  }
}

export function fail(key: MessageKey, params?: Record<string, MessageParam>): never {
  throw new ExpressionError(msg(key, params));
}

/** For what Jinja2 answers in a way that we can't reproduce exactly. */
export function unsupported(what: string): never {
  return fail('expression.unsupported', { what });
}
