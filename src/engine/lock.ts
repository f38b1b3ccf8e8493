import { actorName } from '../core/actor.ts';
import { Refusal } from '../core/refusal.ts';
import type { Definition } from '../definition/schema/definition.ts';
import { ExpressionError, renderText } from '../expression/index.ts';
import { msg } from '../text/message.ts';
import type { RunHeader } from './header.ts';
import { type Links, startingNames } from './scope.ts';

const KEY_LENGTH = 200;

/** The lock is held by another run, which a surface may want to link to. */
export class LockHeld extends Refusal {
  readonly holder: RunHeader;

  constructor(holder: RunHeader, key: string, url: string) {
    const { number, runbook, startedBy } = holder;
    super('conflict', msg('engine.lockHeld', { number, runbook, by: actorName(startedBy), key, url }));
    this.holder = holder;
  }
}

/** Adds the lock that the run must take. A test run takes none, nor a child whose ancestors hold it. */
export function withLock(header: RunHeader, { lock }: Definition, links: Links): RunHeader {
  if (!lock) return header;
  const key = renderKey(lock.key, header, links);
  if (header.mode === 'test' || header.parent?.locks.includes(key)) return header;
  return { ...header, lock: { key, queue: lock.on_conflict === 'queue' } };
}

function renderKey(template: string, header: RunHeader, links: Links): string {
  try {
    const key = renderText(template, { names: startingNames(header, links), now: header.startedAt }).trim();
    if (key.length > 0 && key.length <= KEY_LENGTH) return key;
    throw new Refusal('invalid', msg('engine.lockKeyLength', { length: key.length, limit: KEY_LENGTH }));
  } catch (error) {
    if (error instanceof ExpressionError)
      throw new Refusal('invalid', msg('engine.lockKey', { reason: error.reason }));
    throw error;
  }
}
