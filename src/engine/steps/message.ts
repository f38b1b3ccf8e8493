import { LIMITS } from '../../definition/limits.ts';
import type { Step } from '../../definition/schema/steps.ts';
import { renderText } from '../../expression/index.ts';
import { shorten } from '../../text/shorten.ts';
import { scopeOf } from '../scope.ts';
import type { Turn } from '../turn.ts';

/** A message for people. One that is too long is cut, since failing would tell them nothing. */
export function renderMessage(turn: Turn, step: Step, template: string): string {
  const message = shorten(renderText(template, scopeOf(turn, step.name)), LIMITS.messageLength);
  turn.bytes += message.length;
  return message;
}
