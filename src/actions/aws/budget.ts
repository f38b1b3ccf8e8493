import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';
import { unlessAborted } from './abort.ts';

/** The calls that each AWS account has left, across all processes. */
export interface AwsBudget {
  /** Takes one call if `leave` others remain. Gives 0, or else the milliseconds until that would work. */
  take(account: string, leave: number): Promise<number>;
}

type Admit = (account: string, isPoll: boolean, signal: AbortSignal) => Promise<void>;

/** Polls must not starve the step that mends the fault. */
const LEFT_BY_POLLS = 10;

/** Over the budget, a step is refused, and a poll waits in line. Only the first in line asks the database. */
export function createAdmission(budget: AwsBudget): Admit {
  const lastInLine = new Map<string, Promise<void>>();

  async function takeNow(account: string): Promise<void> {
    const wait = await budget.take(account, 0);
    if (wait > 0)
      throw new Refusal('conflict', msg('aws.overBudget', { account, seconds: Math.ceil(wait / 1000) }));
  }

  async function takeWhenFree(account: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      const wait = await budget.take(account, LEFT_BY_POLLS);
      if (wait === 0) return;
      await sleep(wait, undefined, { signal });
    }
  }

  function joinLine(account: string, signal: AbortSignal): Promise<void> {
    const turn = Promise.allSettled([lastInLine.get(account)]).then(() => takeWhenFree(account, signal));
    lastInLine.set(account, turn);
    return turn;
  }

  return (account, isPoll, signal) =>
    unlessAborted(isPoll ? joinLine(account, signal) : takeNow(account), signal);
}
