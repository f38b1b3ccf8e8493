import { LIMITS } from '../../definition/limits.ts';
import type { Step } from '../../definition/schema/steps.ts';
import { renderText } from '../../expression/index.ts';
import { shorten } from '../../text/shorten.ts';
import { ownScope } from '../scope.ts';
import { charge } from '../size.ts';
import type { Turn } from '../turn.ts';

/** A message for people. One that is too long is cut, since failing would tell them nothing. */
export function renderMessage(turn: Turn, step: Step, template: string): string {
  const message = shorten(renderText(template, ownScope(turn, step.name)), LIMITS.messageLength);
  charge(turn, message);
  return message;
}
