import { shared } from './batch.ts';
import type { Database } from './database.ts';
import { deletedRunbookModel } from './deleted-runbooks.ts';
import { createRunbookList } from './runbook-list.ts';
import { type Outline, type RunbookRecord, runbookModel } from './runbook-model.ts';

type Revision = Outline & Pick<RunbookRecord, 'version' | 'versionId' | 'updatedAt' | 'updatedBy'>;

export interface RunbookStore {
  get(project: string, slug: string): Promise<RunbookRecord | undefined>;
  /** All of a project's, or those with these slugs. */
  list(project: string, slugs?: string[]): Promise<RunbookRecord[]>;
  slugs(project: string): Promise<string[]>;
  /** Those that call any of these directly. */
  callersOf(project: string, slugs: string[]): Promise<RunbookRecord[]>;
  versionIds(id: string): Promise<string[]>;
  createDraft(name: Pick<RunbookRecord, '_id' | 'project' | 'slug'>, revision: Revision): Promise<void>;
  /** False unless it follows the newest version. */
  revise(id: string, revision: Revision): Promise<boolean>;
  update(id: string, fields: Partial<Pick<RunbookRecord, 'status' | 'protected' | 'opened'>>): Promise<void>;
  /** Its versions stay until retention removes them. */
  remove(id: string, now: number): Promise<void>;
}

export function createRunbookStore(database: Database): RunbookStore {
  const Runbooks = runbookModel(database);
  const listAll = createRunbookList(database);
  return {
    get: async (project, slug) => (await Runbooks.findOne({ project, slug }).lean()) ?? undefined,
    list: shared((project, slugs) =>
      slugs
        ? Runbooks.find({ project, slug: { $in: slugs } })
            .sort('slug')
            .lean()
        : listAll(project),
    ),
    slugs: (project) => Runbooks.distinct('slug', { project }),
    callersOf: (project, slugs) => Runbooks.find({ project, callees: { $in: slugs } }).lean(),
    versionIds: async (id) => (await Runbooks.findById(id, 'versionIds').lean())?.versionIds ?? [],
    async createDraft(name, revision) {
      await Runbooks.create({
        ...name,
        ...revision,
        status: 'draft',
        protected: false,
        opened: null,
        versionIds: [revision.versionId],
        tally: { completed: 0, clean: 0, failed: 0, cancelled: 0 },
      });
    },
    async revise(_id, revision) {
      const update = { $set: revision, $push: { versionIds: revision.versionId } };
      return (await Runbooks.updateOne({ _id, version: revision.version - 1 }, update)).matchedCount > 0;
    },
    async update(_id, fields) {
      await Runbooks.updateOne({ _id }, { $set: fields });
    },
    async remove(_id, deletedAt) {
      await deletedRunbookModel(database).updateOne({ _id }, { deletedAt }, { upsert: true });
      await Runbooks.deleteOne({ _id });
    },
  };
}
