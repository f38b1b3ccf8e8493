import type { Actor } from '../core/actor.ts';
import type { Change } from '../engine/changes.ts';
import { isFinal, type RunState } from '../engine/run-state.ts';
import { hasEnded } from '../engine/step-state.ts';
import { tickAfter } from '../services/triggers/cron.ts';
import { readOrigin } from '../store/origin.ts';
import type { Records } from '../store/records.ts';
import { dropErrands, openRunIds } from '../store/restored.ts';
import { createRunStore, type RunStore } from '../store/run-store.ts';
import { msg } from '../text/message.ts';
import { EXIT, Failure } from './exit.ts';
import { withUsedInstallation } from './installation.ts';
import { print, say } from './output.ts';

interface RestoreOptions {
  /** The original was stopped before it was copied, and has not run since. */
  moved?: boolean;
  force?: boolean;
}

const OPERATOR: Actor = { kind: 'operator', id: 'operator' };
const BATCH = 200;

/**
 * Whatever a backup holds as still to do may have been done since. Nothing can tell which, so all of it is
 * given up and shown to a person. The database is adopted last, so this may be interrupted and run again.
 */
export function afterRestore({ moved, force }: RestoreOptions): Promise<void> {
  return withUsedInstallation(async ({ settings, database, records, log, stopIfAsked }) => {
    const origin = await readOrigin(database, settings);
    if (!origin.isCopy && !force) throw new Failure(EXIT.failed, msg('cli.notRestored'));
    if (!moved) {
      const store = createRunStore(database, records.versions.definitionsOf, log);
      for (const id of await openRunIds(database)) {
        stopIfAsked();
        await setAside(store, id);
      }
      await Promise.all([dropErrands(database), dropFirings(records), skipPastTicks(records)]);
    }
    await origin.adopt();
    print(say(msg(moved ? 'cli.moved' : 'cli.restored')));
  });
}

/** Journals a cancel that abandons the clean-up too. The first server to start carries it out, and sends nothing. */
async function setAside(store: RunStore, id: string): Promise<void> {
  const run = (await store.reader.read(id))?.run;
  if (!run) return;
  const reason = msg('cli.setAsideComment');
  for (const child of run.children) if (!child.ended) await store.index.refuse(child.id, reason);
  if (isFinal(run.status)) return;
  if (!run.ending?.abandoned) {
    const [at, seq, comment] = [Date.now(), run.seq + 1, say(reason)];
    const ending = { status: 'cancelled', by: OPERATOR, comment, abandoned: true } as const;
    const changes: Change[] = [
      { type: 'acted', action: 'cancel', by: OPERATOR, surface: 'cli', comment },
      { type: 'ending_decided', ending },
    ];
    await store.index.expect(id, seq, at);
    if (!(await store.journal.append(id, { seq, at, changes })))
      throw new Failure(EXIT.failed, msg('cli.stillServing'));
  }
  print(describe(run));
}

function describe({ header: { project, runbook, number, startedBy }, steps, wait }: RunState): string {
  const current = [...steps].findLast(([, state]) => state.status !== 'pending' && !hasEnded(state));
  const step = wait?.step ?? current?.[0] ?? '-';
  return say(msg('cli.setAside', { run: `${project}/${runbook} #${number}`, by: startedBy.id, step }));
}

async function dropFirings({ firings }: Records): Promise<void> {
  for (const trigger of await firings.triggersWithPending()) {
    for (let batch = await firings.pending(trigger, BATCH); batch.length > 0; ) {
      await Promise.all(batch.map(({ id }) => firings.settle(id, { outcome: 'dropped' })));
      for (const { label } of batch) print(say(msg('cli.firingDropped', { trigger, label })));
      batch = await firings.pending(trigger, BATCH);
    }
  }
}

async function skipPastTicks({ triggers }: Records): Promise<void> {
  const now = Date.now();
  for (const trigger of await triggers.dueSchedules(now)) {
    if (trigger.settings.type !== 'schedule') continue;
    await triggers.moveTick(trigger, tickAfter(trigger.settings, now));
    print(say(msg('cli.ticksSkipped', { trigger: trigger.id })));
  }
}
