import type { RequestHandler } from 'express';
import { Counter, Gauge, Registry } from 'prom-client';
import type { Actions } from '../actions/action.ts';
import { serveMetrics } from '../api/metrics.ts';
import { placeOf } from '../engine/plan.ts';
import { isFinal } from '../engine/run-state.ts';
import { sendsRequests } from '../engine/steps/request.ts';
import type { Follower } from '../runner/options.ts';
import { readBacklog, UNFINISHED } from '../store/backlog.ts';
import { ifPrompt } from '../store/ping.ts';
import type { Base } from './parts.ts';

/** No label holds a name that a user chose. */
export interface Metrics {
  follower: Follower;
  counting(actions: Actions): Actions;
  handler: RequestHandler;
}

/** Anyone may scrape, so the database is asked no more often than this. */
const FRESH_MS = 5000;

export function wireMetrics(base: Base): Metrics {
  const registry = new Registry();
  const inFlight = gauge(registry, 'requests_in_flight', "Steps' requests in flight.", 'action');

  function counted<Given extends unknown[], Result>(
    action: keyof Actions,
    perform: (...given: Given) => Promise<Result>,
  ): typeof perform {
    const count = inFlight.labels(action);
    count.set(0);
    return async (...given) => {
      count.inc();
      try {
        return await perform(...given);
      } finally {
        count.dec();
      }
    };
  }

  return {
    follower: countingFollower(registry),
    counting: ({ http, aws, ssm }) => ({
      http: counted('http', http),
      aws: counted('aws', aws),
      ssm: counted('ssm', ssm),
    }),
    handler: serveMetrics(registry, backlogGauges(registry, base)),
  };
}

function countingFollower(registry: Registry): Follower {
  const started = counter(registry, 'runs_started', 'Runs started.', 'mode');
  const ended = counter(registry, 'runs_ended', 'Runs ended.', 'mode', 'status');
  const steps = counter(registry, 'steps_ended', 'Steps ended.', 'type', 'status');
  const unknown = counter(registry, 'outcomes_unknown', 'Requests that may or may not have taken effect.');
  return async (update) => {
    const { mode, parent } = update.run.header;
    const isRun = parent?.kind !== 'branch';
    for (const { seq, changes } of update.entries) {
      if (isRun && seq === 1) started.inc({ mode });
      for (const change of changes) {
        if (change.type === 'step_ended') {
          const { step } = placeOf(update, change.step);
          steps.inc({ type: step.type, status: change.result.status });
          if (change.result.cause === 'unknown' && sendsRequests(step)) unknown.inc();
        } else if (isRun && change.type === 'status_changed' && isFinal(change.status))
          ended.inc({ mode, status: change.status });
      }
    }
  };
}

/** Gives the function that brings them up to date. In an outage they are absent, rather than stale. */
function backlogGauges(registry: Registry, { database, clock }: Base): () => Promise<void> {
  const up = gauge(registry, 'database_up', 'Whether the database answered.');
  const runs = gauge(registry, 'runs_unfinished', 'Unfinished runs, of all processes.', 'status');
  const owed = gauge(registry, 'messages_owed', 'Messages yet to be sent or updated.', 'service');
  const age = gauge(registry, 'oldest_message_owed_seconds', 'How long the oldest has waited.', 'service');

  async function read(): Promise<void> {
    const backlog = await ifPrompt(readBacklog(database));
    for (const each of [runs, owed, age]) each.reset();
    up.set(backlog ? 1 : 0);
    if (!backlog) return;
    for (const status of UNFINISHED) runs.set({ status }, 0);
    for (const { _id: status, count } of backlog.runs) runs.set({ status }, count);
    for (const { _id: service, count, oldestAt } of backlog.messages) {
      owed.set({ service }, count);
      age.set({ service }, (clock() - oldestAt) / 1000);
    }
  }

  let latest: { at: number; done: Promise<void> } | undefined;
  return () => {
    if (!latest || clock() - latest.at >= FRESH_MS) latest = { at: clock(), done: read() };
    return latest.done;
  };
}

function counter(registry: Registry, name: string, help: string, ...labelNames: string[]): Counter {
  return new Counter({ name: `runbook_${name}_total`, help, labelNames, registers: [registry] });
}

function gauge(registry: Registry, name: string, help: string, ...labelNames: string[]): Gauge {
  return new Gauge({ name: `runbook_${name}`, help, labelNames, registers: [registry] });
}
