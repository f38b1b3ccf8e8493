import type { Json } from '../../core/json.ts';
import { runOnHost } from './command.ts';
import type { Host } from './hosts.ts';
import type { CommandStep, Script } from './request.ts';
import type { Session } from './session.ts';
import { type Verdict, verdictOf } from './verdict.ts';

/** Runs the script on each host, within the step's limits. A host that got no turn has no verdict. */
export async function runOnHosts(
  session: Session,
  step: CommandStep,
  script: Script,
  hosts: Host[],
  keep: (receipt: Json) => Promise<void>,
): Promise<Map<string, Verdict>> {
  const verdicts = new Map<string, Verdict>();
  const keepHosts = inTurn(() => keep(hosts.map((host) => ({ ...host }))));
  let failures = 0;
  let isUncertain = false;

  const maySend = (): boolean => !session.signal.aborted && !isUncertain && failures <= step.max_errors;
  async function workThrough(queue: Host[]): Promise<void> {
    for (let host = queue.shift(); host && (host.sentAt !== undefined || maySend()); host = queue.shift()) {
      const verdict = verdictOf(await runOnHost(session, host, script, keepHosts), step, host.instance);
      if (verdict) verdicts.set(host.instance, verdict);
      if (verdict?.kind === 'failed') failures++;
      if (verdict?.kind === 'unknown') isUncertain = true;
    }
  }

  // What was begun before a crash is settled first, as its failures decide whether any more may start.
  const begun = hosts.filter((host) => host.sentAt !== undefined);
  const waiting = hosts.filter((host) => host.sentAt === undefined);
  // After a cancel there are only seconds left to reach those that still run, which are the latest.
  for (const queue of [begun.reverse(), waiting]) {
    await Promise.all(Array.from({ length: step.max_concurrency }, () => workThrough(queue)));
  }
  return verdicts;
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
