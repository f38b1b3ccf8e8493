import { type Message, msg } from '../text/message.ts';
import { LIMITS } from './limits.ts';

/** Why these runbooks may not call each other in this order, on saving and when running. */
export function chainFault(slugs: readonly string[]): Message | undefined {
  const chain = slugs.join(' → ');
  if (isCycle(slugs)) return msg('definition.callCycle', { chain });
  const size = slugs.length - 1;
  return size > LIMITS.callDepth
    ? msg('definition.callsTooDeep', { size, chain, limit: LIMITS.callDepth })
    : undefined;
}

export function isCycle(chain: readonly string[]): boolean {
  return new Set(chain).size < chain.length;
}
