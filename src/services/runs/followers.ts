import { own } from '../../core/json.ts';
import type { Entry } from '../../engine/changes.ts';
import type { RunHeader } from '../../engine/header.ts';
import { isFinal } from '../../engine/run-state.ts';
import type { Catalog, Follower } from '../../runner/options.ts';
import type { AuditEntry } from '../../store/audit.ts';
import type { Records } from '../../store/records.ts';
import { runbookIdOf } from '../../store/versions.ts';

export function auditFollower({ audit }: Records): Follower {
  return async ({ run, entries }) => {
    await Promise.all(entries.flatMap((entry) => auditEntriesOf(run.header, entry)).map(audit.append));
  };
}

export function figuresFollower({ figures }: Records): Follower {
  return async ({ run, entries }) => {
    const { versions, runbook, parent, mode } = run.header;
    const hasMoved = entries.some(
      ({ seq, changes }) => seq === 1 || changes.some(({ type }) => type === 'status_changed'),
    );
    // A branch bears its parent's runbook, and is no run of it.
    if (!hasMoved || parent?.kind === 'branch') return;
    const id = runbookIdOf(own(versions, runbook) ?? '');
    const counts = isFinal(run.status) && mode === 'live' && !parent;
    await Promise.all([figures.noteLatest(id, run), counts && figures.count(id, run)]);
  };
}

export function createCatalog({ runbooks, connections }: Records): Catalog {
  return {
    isActive: async (project, slug) => (await runbooks.get(project, slug))?.status === 'active',
    connection: connections.reveal,
  };
}

/** The ids are made from the run and the entry, so writing them again adds nothing. */
function auditEntriesOf(header: RunHeader, { seq, at, changes }: Entry): AuditEntry[] {
  const { id: run, project, runbook, number, mode, startedBy, surface, startedAt, parent } = header;
  const target = `${runbook}#${number}`;
  const acts = changes.flatMap((change, index): AuditEntry[] => {
    if (change.type !== 'acted') return [];
    const { by: actor, surface, action, step = null, attempt = null, comment = null } = change;
    const details = { run, step, attempt, comment, started_by: startedBy.id };
    return [
      { id: `${run}:${seq}:${index}`, project, at, actor, surface, action: `run.${action}`, target, details },
    ];
  });
  if (seq > 1 || parent) return acts;
  const details = { run, mode };
  return [
    {
      id: `${run}:0`,
      project,
      at: startedAt,
      actor: startedBy,
      surface,
      action: 'run.start',
      target,
      details,
    },
    ...acts,
  ];
}
