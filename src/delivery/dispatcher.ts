import { type Backlog, readBacklog } from './backlog.ts';
import { createBackoff } from './backoff.ts';
import { createBudget, keysOf, longestWindow, STORED_CALL_SLACK_MS } from './budget.ts';
import { CARDS_PER_ROUND, inTurn, type Job } from './jobs.ts';
import type { Carrier, Runtime } from './options.ts';
import { send } from './send.ts';
import type { RateRule, TransportError } from './transport.ts';

/** Decides which of a service's messages go now. It lasts as long as one tenure of the lease. */
export interface Dispatcher {
  /** Starts every call that may be made now, and says when one that must wait is next due. */
  dispatch(): Promise<number>;
  idle(): Promise<unknown>;
}

export interface Tenure {
  isHeld(): boolean;
  wake(): void;
}

/** A channel that hangs ties up only so many calls. */
const CALLS_PER_PLACE = 4;
const MOST_CALLS = 200;

export async function createDispatcher(
  runtime: Runtime,
  transport: Carrier,
  tenure: Tenure,
): Promise<Dispatcher> {
  const { publishers, timing, log } = runtime;
  const { service } = transport;
  const budget = createBudget(await publishers.recentCalls(service));
  // A message waits longer than its place, so that one that always fails lets its neighbours by.
  const places = createBackoff(timing.backoff / 2, timing.backoff * 10);
  const messages = createBackoff(timing.backoff, timing.backoff * 30);
  const inFlight = new Map<string, { place: string; done: Promise<void> }>();
  const cardsSentAt = new Map<string, number>();
  const round = new Set<string>();
  let backlog: Backlog = { jobs: new Set(), keepUntil: 0 };

  function rulesOf({ call }: Job): RateRule[] {
    const rules = call ? transport.rates(call) : [];
    return rules.map((rule) => ({ ...rule, windowMs: rule.windowMs * timing.rateScale }));
  }

  function readyAt({ message, place, urgent }: Job, rules: RateRule[]): number {
    const sentAt = message.posted && urgent ? undefined : cardsSentAt.get(message._id);
    return Math.max(
      budget.readyAt(rules, message.posted !== undefined),
      places.readyAt(place),
      messages.readyAt(message._id),
      sentAt === undefined ? 0 : sentAt + timing.cardInterval,
    );
  }

  function hasRoom({ place }: Job): boolean {
    if (inFlight.size >= MOST_CALLS) return false;
    return [...inFlight.values()].filter((call) => call.place === place).length < CALLS_PER_PLACE;
  }

  /** Stored, so that the next publisher inherits what has been spent. */
  async function record(rules: RateRule[], holdsUntil?: number): Promise<void> {
    if (rules.length === 0) return;
    const call = { keys: keysOf(rules), at: Date.now(), windowMs: longestWindow(rules), holdsUntil };
    await publishers.record(service, call, holdsUntil ?? call.at + call.windowMs + STORED_CALL_SLACK_MS);
  }

  function countUpdate({ message }: Job): void {
    const isCard = message.subject.kind === 'card';
    if (isCard) cardsSentAt.set(message._id, Date.now());
    if (!message.posted) return;
    if (!isCard) round.clear();
    else if (round.size < CARDS_PER_ROUND) round.add(message._id);
  }

  async function pause({ message, place }: Job, rules: RateRule[], error: TransportError): Promise<void> {
    const { retryAfterMs } = error;
    if (retryAfterMs === undefined || rules.length === 0) {
      places.failed(place, retryAfterMs);
      return messages.failed(message._id);
    }
    const until = Date.now() + retryAfterMs;
    budget.hold(keysOf(rules), until);
    await record(rules, until);
  }

  async function work(job: Job, rules: RateRule[]): Promise<void> {
    const spending = budget.take(rules, Date.now());
    let called = false;
    const permit = async (): Promise<boolean> => {
      await record(rules);
      called = tenure.isHeld();
      if (called) countUpdate(job);
      return called;
    };
    try {
      const fault = await send(runtime, { transport, permit }, job);
      if (fault) return await pause(job, rules, fault);
      // After a search that works, the post may well fail again.
      if (!called || (job.call && 'find' in job.call)) return;
      places.succeeded(job.place);
      messages.succeeded(job.message._id);
    } catch (error) {
      log.warn({ err: error, message: job.message._id }, 'A message will be tried again');
      messages.failed(job.message._id);
    } finally {
      if (called) spending.end(Date.now());
      else spending.refund();
    }
  }

  function begin(job: Job, rules: RateRule[]): void {
    backlog.jobs.delete(job);
    const done = work(job, rules).finally(() => {
      inFlight.delete(job.message._id);
      tenure.wake();
    });
    inFlight.set(job.message._id, { place: job.place, done });
  }

  return {
    idle: () => Promise.all([...inFlight.values()].map(({ done }) => done)),

    async dispatch() {
      const isKept = Date.now() < backlog.keepUntil;
      if (!isKept) backlog = await readBacklog(runtime, transport, new Set(inFlight.keys()));
      for (const [id, at] of cardsSentAt) if (at + timing.cardInterval < Date.now()) cardsSentAt.delete(id);

      // One time for all, or a turn that falls due in mid-loop would go to whoever came next.
      const now = Date.now();
      let next = isKept ? backlog.keepUntil : Infinity;
      const full = new Set<string>();
      for (const job of inTurn([...backlog.jobs], round)) {
        if (full.has(job.place) || !tenure.isHeld()) continue;
        const rules = rulesOf(job);
        const due = readyAt(job, rules);
        if (due > now) next = Math.min(next, due);
        else if (hasRoom(job)) begin(job, rules);
        else full.add(job.place);
      }
      return next;
    },
  };
}
