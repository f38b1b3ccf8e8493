import type { Context } from './context.ts';

export type Inbox = object;

export function createInbox(_context: Context): Inbox {
  return {};
}
