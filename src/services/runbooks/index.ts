import type { Role } from '../../core/actor.ts';
import { Refusal } from '../../core/refusal.ts';
import type { RunbookStatus } from '../../core/runbook-list.ts';
import { normalSlug } from '../../definition/slug.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import type { Version, VersionSummary } from '../../store/versions.ts';
import { msg } from '../../text/message.ts';
import { admit, type Edit, editing } from '../audited.ts';
import type { Caller, Context } from '../context.ts';
import type { Right } from '../rights.ts';
import { findRunbook, graphOf, type Neighbourhood, neighbourhoodOf, noSuchRunbook } from './graph.ts';
import { diffVersions, findVersion, renamedSource } from './history.ts';
import { changeStatus, changeWorkers, type RunbookEdit, removeRunbook } from './lifecycle.ts';
import { type Permission, permissionsOn } from './permissions.ts';
import { type BaseVersion, type SaveRequest, type SaveResult, saveRunbook } from './save.ts';
import { type RunbookQuery, type RunbookSummary, search, summaryOf } from './summary.ts';

export { PERMISSIONS } from './permissions.ts';
export type { BaseVersion, RunbookSummary, VersionSummary };

export interface Runbook extends RunbookSummary, Pick<Version, 'source' | 'value' | 'definition'> {
  /** What the caller could do to it. */
  may: Permission[];
  calledBy: string[];
}
export type Saved = SaveResult & { runbook: Runbook };

/** A slug may be typed in any letter case or width. One that isn't there is refused with the nearest match. */
export interface Runbooks {
  list(caller: Caller, query?: RunbookQuery): Promise<RunbookSummary[]>;
  get(caller: Caller, slug: string): Promise<Runbook>;
  /** `source` is YAML or JSON. With `baseVersion`, it is refused unless that is still the newest. */
  save(caller: Caller, slug: string, source: string, baseVersion?: BaseVersion): Promise<Saved>;
  duplicate(caller: Caller, slug: string, copy: { slug: string; name?: string }): Promise<Saved>;
  /** Saves an earlier version again, as the newest. */
  restore(caller: Caller, slug: string, version: number, baseVersion?: BaseVersion): Promise<Saved>;
  setStatus(caller: Caller, slug: string, status: RunbookStatus): Promise<Runbook>;
  setWorkers(caller: Caller, slug: string, allowed: boolean): Promise<Runbook>;
  setProtected(caller: Caller, slug: string, isProtected: boolean): Promise<Runbook>;
  remove(caller: Caller, slug: string): Promise<void>;
  /** Newest first. */
  versions(caller: Caller, slug: string): Promise<VersionSummary[]>;
  version(caller: Caller, slug: string, version: number): Promise<Version>;
  diff(caller: Caller, slug: string, from: number, to: number): Promise<string>;
}

export function createRunbooks(context: Context): Runbooks {
  const { runbooks, versions, connections } = context;

  async function detail(runbook: RunbookRecord, role: Role, around: Neighbourhood): Promise<Runbook> {
    const { slug, versionId } = runbook;
    const graph = new Map(around.graph).set(slug, runbook);
    const { source, value, definition } = await versions.get(versionId);
    return {
      ...summaryOf(runbook, graph, around.connections, role),
      source,
      value,
      definition,
      may: permissionsOn(runbook, role, { ...around, graph }),
      calledBy: around.callers
        .filter(({ callees }) => callees.includes(slug))
        .map((other) => other.slug)
        .sort(),
    };
  }

  async function locate(project: string, slug: string): Promise<Pick<RunbookEdit, 'runbook' | 'around'>> {
    const around = await neighbourhoodOf(context, project, slug);
    const runbook = around.graph.get(slug);
    if (!runbook) throw await noSuchRunbook(context, project, slug);
    return { runbook, around };
  }

  async function read(caller: Caller, slug: string): Promise<RunbookRecord> {
    await admit(context, caller, slug);
    return findRunbook(context, caller.project, normalSlug(slug));
  }

  function change<Result>(
    caller: Caller,
    slug: string,
    action: string,
    right: Right,
    work: (edit: RunbookEdit) => Promise<Result>,
  ): Promise<Result> {
    const target = normalSlug(slug);
    return editing(context, caller, { action: `runbook.${action}`, target, right }, async (edit) =>
      work({ ...edit, context, caller, ...(await locate(caller.project, target)) }),
    );
  }

  function set(
    caller: Caller,
    slug: string,
    action: string,
    right: Right,
    work: (edit: RunbookEdit) => Promise<void>,
  ): Promise<Runbook> {
    return change(caller, slug, action, right, async (edit) => {
      await work(edit);
      return detail(await findRunbook(context, caller.project, edit.runbook.slug), edit.role, edit.around);
    });
  }

  async function save(caller: Caller, edit: Edit, request: SaveRequest): Promise<Saved> {
    const { around, ...result } = await saveRunbook(context, caller, edit, request);
    const runbook = await findRunbook(context, caller.project, request.slug);
    return { ...result, runbook: await detail(runbook, edit.role, around) };
  }

  return {
    async list(caller, query = {}) {
      const role = await admit(context, caller, 'runbooks');
      const [all, summaries] = await Promise.all([
        runbooks.list(caller.project),
        connections.summaries(caller.project),
      ]);
      const graph = graphOf(all);
      return search(
        all.map((runbook) => summaryOf(runbook, graph, summaries, role)),
        query,
      );
    },

    async get(caller, slug) {
      const role = await admit(context, caller, slug);
      const { runbook, around } = await locate(caller.project, normalSlug(slug));
      return detail(runbook, role, around);
    },

    save(caller, typed, source, baseVersion) {
      const slug = normalSlug(typed);
      return editing(context, caller, { action: 'runbook.save', target: slug, right: 'edit' }, (edit) =>
        save(caller, edit, { slug, source, baseVersion }),
      );
    },

    duplicate: (caller, original, copy) =>
      change(caller, original, 'duplicate', 'edit', async (edit) => {
        const slug = normalSlug(copy.slug);
        if (await runbooks.get(caller.project, slug))
          throw new Refusal('conflict', msg('services.slugTaken', { slug }));
        const source = renamedSource(await versions.get(edit.runbook.versionId), slug, copy.name);
        return save(caller, edit, { slug, source });
      }),

    restore: (caller, slug, version, baseVersion) =>
      change(caller, slug, 'restore', 'edit', async (edit) => {
        const { source } = await findVersion(context, edit.runbook, version);
        return save(caller, edit, { slug: edit.runbook.slug, source, baseVersion });
      }),

    setStatus: (caller, slug, status) =>
      set(caller, slug, 'status', status === 'active' ? 'edit' : 'stop', (edit) =>
        changeStatus(edit, status),
      ),

    setWorkers: (caller, slug, allowed) =>
      set(caller, slug, 'workers', 'edit', (edit) => changeWorkers(edit, allowed)),

    setProtected: (caller, slug, isProtected) =>
      set(caller, slug, 'protect', 'administer', async ({ runbook, commit }) => {
        if (runbook.protected === isProtected) return;
        const fields = { protected: isProtected };
        await commit(fields, () => runbooks.update(runbook._id, fields));
      }),

    remove: (caller, slug) => change(caller, slug, 'delete', 'edit', removeRunbook),

    versions: async (caller, slug) =>
      versions.summaries(await runbooks.versionIds((await read(caller, slug))._id)),
    version: async (caller, slug, version) => findVersion(context, await read(caller, slug), version),
    diff: async (caller, slug, from, to) => diffVersions(context, await read(caller, slug), from, to),
  };
}
