import type { Json } from '../../core/json.ts';
import { findCommands, runOnHost } from './command.ts';
import type { Host } from './hosts.ts';
import type { CommandStep, Script } from './request.ts';
import type { Session } from './session.ts';
import { type Verdict, verdictOf } from './verdict.ts';

/** How far a task has got. It is filled in as hosts end, since a stop may not wait for the last of them. */
export interface Progress {
  hosts: Host[];
  /** A host that got no turn has none. */
  verdicts: Map<string, Verdict>;
}

/** Runs the script on each host, within the step's limits. */
export async function runOnHosts(
  session: Session,
  step: CommandStep,
  script: Script,
  { hosts, verdicts }: Progress,
  keep: (receipt: Json) => Promise<void>,
): Promise<void> {
  const keepHosts = inTurn(() => keep(hosts.map((host) => ({ ...host }))));
  let failures = 0;
  let isUncertain = false;

  // What was begun before a crash is settled first, as its failures decide whether any more may start.
  const begun = hosts.filter((host) => host.sentAt !== undefined);
  const waiting = hosts.filter((host) => host.sentAt === undefined);
  // One search for all of them: a search that finds nothing takes many seconds.
  const searched = findCommands(session, begun);

  const maySend = (): boolean => !session.signal.aborted && !isUncertain && failures <= step.max_errors;
  async function workThrough(queue: Host[]): Promise<void> {
    for (let host = queue.shift(); host && (host.sentAt !== undefined || maySend()); host = queue.shift()) {
      if (host.sentAt !== undefined && !host.commandId) await searched;
      const verdict = verdictOf(await runOnHost(session, host, script, keepHosts), step, host.instance);
      if (verdict) verdicts.set(host.instance, verdict);
      if (verdict?.kind === 'failed') failures++;
      if (verdict?.kind === 'unknown') isUncertain = true;
    }
  }

  // After a cancel there are only seconds left to reach those that still run, which are the latest.
  for (const queue of [begun.reverse(), waiting]) {
    await Promise.all(Array.from({ length: step.max_concurrency }, () => workThrough(queue)));
  }
}

/** One write at a time, so an older receipt never lands on a newer. Callers that wait together share a write. */
function inTurn(write: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let isQueued = false;
  return () => {
    if (isQueued) return last;
    isQueued = true;
    last = last.then(() => {
      isQueued = false;
      return write();
    });
    return last;
  };
}
