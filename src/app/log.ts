import { unescape as percentDecode } from 'node:querystring';
import type { Log } from '../core/log.ts';
import { isFinal } from '../engine/run-state.ts';
import type { Follower } from '../runner/options.ts';
import type { Settings } from '../settings.ts';

/** What the log must never show, whichever library quotes it. */
export function secretsIn({ secretKey, oldSecretKey, mongodbUri, slack, teams, mail }: Settings): string[] {
  const passwords = [mongodbUri, mail?.url].flatMap(
    (url) => /:\/\/[^:/]*:([^/]*)@/.exec(url ?? '')?.[1] ?? [],
  );
  return [
    ...[secretKey, oldSecretKey, slack?.botToken, slack?.appToken, slack?.signingSecret, teams?.appPassword],
    ...[process.env.AWS_SECRET_ACCESS_KEY, process.env.AWS_SESSION_TOKEN],
    ...passwords.flatMap((password) => [password, percentDecode(password)]),
  ].flatMap((secret) => secret || []);
}

/** A line when a run starts, waits and ends. Inputs, outputs and steps' errors stay in the journal. */
export function logFollower(log: Log): Follower {
  return async ({ run, entries }) => {
    if (!log.isLevelEnabled('info')) return;
    const { id, project, runbook, number, mode, parent, startedAt } = run.header;
    const about = { run: id, project, runbook, number, mode, parent: parent?.id };
    for (const { seq, at, changes } of entries) {
      if (seq === 1) log.info(about, 'A run started');
      for (const change of changes) {
        if (change.type !== 'status_changed') continue;
        const { status, wait } = change;
        if (isFinal(status)) log.info({ ...about, status, ms: at - startedAt }, 'A run ended');
        else if (wait) log.info({ ...about, status, step: wait.step }, 'A run waits for a person');
      }
    }
  };
}
