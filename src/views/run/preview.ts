import type { Preview } from '../../engine/step-state.ts';
import { shorten } from '../../text/shorten.ts';
import type { ViewContext } from '../context.ts';
import { code, joined, type Line, oneLine, say } from './words.ts';

/** Where a step sends something. */
export function targetOf({ target, connection }: Preview, context: ViewContext, limit = 200): Line {
  return joined([
    target && code(oneLine(target, limit)),
    connection && say(context, 'views.connection', { name: shorten(connection, 60) }),
  ]);
}
