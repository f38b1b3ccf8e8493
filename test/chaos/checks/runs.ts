import { isFinal } from '../../../src/engine/run-state.ts';
import { type Evidence, factsOf, groupBy, type RecordedRun } from '../evidence.ts';

export const statusOf = (run: RecordedRun) => factsOf([run], 'status_changed').at(-1)?.status ?? 'running';

/** In chat, it is the card that acknowledges a run. */
export function lostRuns({ orders, cards, runs }: Evidence) {
  const known = new Set(runs.flatMap(({ header }) => [header.id, `#${header.number}`]));
  return [...orders.flatMap(({ run }) => run ?? []), ...cards.map(({ number }) => `#${number}`)]
    .filter((name) => !known.has(name))
    .map((name) => `${name} was acknowledged, and is not stored`);
}

export function startedTwice({ runs }: Evidence) {
  const started = runs.filter(({ header }) => !header.parent);
  return [...groupBy(started, ({ header }) => String(header.inputs.order))]
    .filter(([, same]) => same.length > 1)
    .map(([order, same]) => `${order} started ${same.length} runs`);
}

export function lostActs({ presses, runs }: Evidence) {
  const acts = groupBy(factsOf(runs, 'acted'), ({ comment }) => comment ?? '');
  return presses
    .filter(({ id, acknowledged }) => acknowledged && acts.get(id)?.length !== 1)
    .map(
      ({ id, action, root }) => `${id} (${action} on ${root}) is stored ${acts.get(id)?.length ?? 0} times`,
    );
}

export function stranded({ runs }: Evidence) {
  return runs.flatMap((run) => {
    const { header, row, entries } = run;
    const status = statusOf(run);
    if (entries.some(({ seq }, index) => seq !== index + 1)) return [`${header.id} has a gap in its journal`];
    if (!isFinal(status)) return [`${header.id} is still ${status}`];
    return row.status === status && row.wakeAt === undefined ? [] : [`${header.id} ended, and is not parked`];
  });
}

export function leakedLocks({ runs }: Evidence) {
  return runs
    .filter((run) => isFinal(statusOf(run)) && (run.row.lock ?? run.row.wantsLock))
    .map(({ header }) => `${header.id} ended, and keeps ${header.lock?.key}`);
}

/** A run has its lock from its first step to its end. */
export function sharedLocks({ runs }: Evidence) {
  const tenures = runs.flatMap((run) => {
    const { id, lock } = run.header;
    const from = factsOf([run], 'step_started')[0]?.at;
    const to = factsOf([run], 'status_changed').find(({ status }) => isFinal(status))?.at ?? Infinity;
    return lock && from !== undefined ? [{ id, key: lock.key, from, to }] : [];
  });
  return tenures.flatMap((one, index) =>
    tenures
      .slice(index + 1)
      .filter(({ key, from, to }) => key === one.key && from < one.to && one.from < to)
      .map(({ id }) => `${one.id} and ${id} both held ${one.key}`),
  );
}

export function unaudited({ runs, audit }: Evidence) {
  const due = [
    ...runs.flatMap(({ header: { id, parent, startedBy } }) =>
      parent ? [] : `run.start ${id} ${startedBy.id}`,
    ),
    ...factsOf(runs, 'acted').map(({ action, header, by }) => `run.${action} ${header.id} ${by.id}`),
  ];
  const written = audit.map(({ action, run, by }) => `${action} ${run} ${by}`);
  const [deeds, rows] = [groupBy(due, String), groupBy(written, String)];
  return [...new Set([...due, ...written])]
    .map((name) => ({ name, done: deeds.get(name)?.length ?? 0, rows: rows.get(name)?.length ?? 0 }))
    .filter(({ done, rows }) => done !== rows)
    .map(({ name, done, rows }) => `${name} is ${done} times in the journal and ${rows} in the audit log`);
}
