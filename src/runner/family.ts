import { Refusal } from '../core/refusal.ts';
import { assertAdmitted, type Enrolled } from '../engine/call-budget.ts';
import type { Entry } from '../engine/changes.ts';
import { childHeader, reportOf } from '../engine/children.ts';
import type { ChildReport } from '../engine/events.ts';
import type { PinnedRun } from '../engine/plan.ts';
import type { ChildLink } from '../engine/run-state.ts';
import type { Viewpoint } from '../engine/scope.ts';
import type { Fate } from '../store/run-index.ts';
import { insertRun } from './create.ts';
import { reportTo } from './reports.ts';
import type { Runtime } from './runtime.ts';

/** Creates and cancels the children that these entries ask for. */
export async function followChildren(
  runtime: Runtime,
  parent: Viewpoint,
  entries: readonly Entry[],
): Promise<void> {
  if (parent.run.children.length === 0) return;
  const named = entries
    .flatMap(({ changes }) => changes)
    .map((change) =>
      change.type === 'child_requested' ? change.child.id : change.type === 'child_cancelled' && change.id,
    );
  const links = parent.run.children.filter(({ id, ended }) => !ended && named.includes(id));
  if (links.length === 0) return;

  const admitted = await activeOnes(runtime, parent, links);
  const calls = admitted.filter(({ kind }) => kind !== 'branch');
  const enrolled = await runtime.store.index.enrol(parent.run.header.root.id, idsOf(admitted), idsOf(calls));
  await Promise.all(links.map((link) => followChild(runtime, parent, link, enrolled)));
}

export async function reportToParent(runtime: Runtime, child: PinnedRun): Promise<void> {
  const { id, parent } = child.run.header;
  const report = parent && parent.kind !== 'async' ? reportOf(child) : undefined;
  if (parent && report) await reportTo(runtime, parent.id, id, report);
}

async function followChild(
  runtime: Runtime,
  parent: Viewpoint,
  link: ChildLink,
  enrolled: Enrolled,
): Promise<void> {
  const report = (what: ChildReport): Promise<unknown> =>
    reportTo(runtime, parent.run.header.id, link.id, what);
  const fate =
    (await runtime.store.index.fate(link.id)) ?? (await createChild(runtime, parent, link, enrolled));
  if (fate !== 'exists') await report({ status: 'refused', error: fate, calls: 0 });
  else if (link.kind === 'async') await report({ status: 'started', calls: 0 });
  else if (link.cancel) {
    const child = await runtime.submit(link.id, {
      type: 'parent_cancelled',
      abandon: link.cancel === 'abandon',
    });
    // A child with nothing in flight has reported by then, so that a cancel is answered with "cancelled".
    await child?.settled;
  }
}

async function createChild(
  runtime: Runtime,
  parent: Viewpoint,
  link: ChildLink,
  enrolled: Enrolled,
): Promise<Fate | undefined> {
  const { index } = runtime.store;
  try {
    assertAdmitted(link, enrolled);
    const number = await index.nextNumber(parent.run.header.project);
    if (await insertRun(runtime, childHeader(parent, link, number), parent.definitions)) return 'exists';
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await index.refuse(link.id, error.reason);
  }
  // Another process may have got there first, with either answer.
  return index.fate(link.id);
}

async function activeOnes(
  { catalog }: Runtime,
  { run }: PinnedRun,
  links: ChildLink[],
): Promise<ChildLink[]> {
  const active = await Promise.all(
    links.map(({ kind, runbook }) => kind === 'branch' || catalog.isActive(run.header.project, runbook)),
  );
  return links.filter((_, index) => active[index]);
}

function idsOf(links: readonly ChildLink[]): string[] {
  return links.map(({ id }) => id);
}
