import { LRUCache } from 'lru-cache';
import { Schema, Types } from 'mongoose';
import type { Json } from '../core/json.ts';
import type { Definition, Definitions } from '../definition/schema/definition.ts';
import type { Database } from './database.ts';

export interface VersionSummary {
  version: number;
  author: string;
  savedAt: number;
}

export interface Version extends VersionSummary {
  /** The YAML or JSON, as it was written. */
  source: string;
  /** What that says, without defaults. */
  value: Json;
  definition: Definition;
}

/** Versions never change, and outlive their runbook for the runs that pinned them. */
export interface VersionStore {
  /** Gives the new version's id. */
  add(runbookId: string, version: Version): Promise<string>;
  get(id: string): Promise<Version>;
  /** Newest first. */
  summaries(ids: string[]): Promise<VersionSummary[]>;
  /** From version ids by slug. */
  definitionsOf(ids: Readonly<Record<string, string>>): Promise<Definitions>;
}

const CACHE_CHARACTERS = 24 * 1024 * 1024;

interface VersionDocument extends VersionSummary {
  _id: string;
  source: string;
  value: string;
  definition: string;
}

const schema = new Schema<VersionDocument>(
  {
    _id: String,
    version: Number,
    author: String,
    savedAt: Number,
    source: String,
    value: String,
    definition: String,
  },
  { collection: 'runbook_versions', versionKey: false },
);

export function createVersionStore({ connection }: Database): VersionStore {
  const Versions = connection.model('RunbookVersion', schema);
  const cache = new LRUCache<string, Version>({
    maxSize: CACHE_CHARACTERS,
    ignoreFetchAbort: true,
    async fetchMethod(id, _stale, { options }) {
      const document = await Versions.findById(id).orFail().lean();
      options.size = sizeOf(document);
      return versionOf(document);
    },
  });

  return {
    async add(runbookId, { value, definition, ...version }) {
      const _id = `${runbookId}.${new Types.ObjectId()}`;
      const document = {
        _id,
        ...version,
        value: JSON.stringify(value),
        definition: JSON.stringify(definition),
      };
      await Versions.create(document);
      cache.set(_id, versionOf(document), { size: sizeOf(document) });
      return _id;
    },
    get: (id) => cache.forceFetch(id),
    summaries: (ids) =>
      Versions.find({ _id: { $in: ids } }, '-_id version author savedAt')
        .sort('-version')
        .lean(),
    async definitionsOf(ids) {
      const entries = Object.entries(ids).map(async ([slug, id]) => [
        slug,
        (await cache.forceFetch(id)).definition,
      ]);
      return Object.fromEntries(await Promise.all(entries));
    },
  };
}

function versionOf({ _id, value, definition, ...version }: VersionDocument): Version {
  return { ...version, value: JSON.parse(value), definition: JSON.parse(definition) };
}

function sizeOf({ source, value, definition }: VersionDocument): number {
  return source.length + value.length + definition.length;
}

/** Removes a runbook's versions, but for these. */
export async function removeVersions(
  { connection }: Database,
  runbookId: string,
  kept: string[],
): Promise<void> {
  await connection
    .model('RunbookVersion', schema)
    .deleteMany({ _id: { $regex: `^${runbookId}\\.`, $nin: kept } });
}

/** A slug can pass to a new runbook once the old one is deleted; this id can't. */
export function runbookIdOf(versionId: string): string {
  return versionId.slice(0, versionId.indexOf('.'));
}
