import { z } from 'zod';
import { Refusal } from '../../core/refusal.ts';
import { RUNBOOK_STATUSES, SORT_KEYS } from '../../core/runbook-list.ts';
import { definition } from '../../definition/schema/definition.ts';
import { parseField } from '../../services/names.ts';
import { browse, tagsOf } from '../../services/runbooks/browse.ts';
import type { BaseVersion, Runbook, Saved } from '../../services/runbooks/index.ts';
import { msg } from '../../text/message.ts';
import type { Locale } from '../../text/translate.ts';
import { pageJson, paging } from '../json-values.ts';
import { problemJson } from '../problem.ts';
import { PROJECT, type Reply, type Route, route } from '../route.ts';
import { runbookJson, runbookSummaryJson, versionJson } from '../runbook-json.ts';

const RUNBOOK = `${PROJECT}/runbooks/:slug`;
const status = z.enum(RUNBOOK_STATUSES);
const versionNumber = z.coerce.number().int().min(0);
const listQuery = z.strictObject({
  q: z.string().max(300).optional(),
  runnable: z.stringbool().optional(),
  name: z.string().max(300).optional().describe('Words, all of which must be in the name or slug.'),
  tag: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('Any of these.'),
  status: status.optional(),
  sort: z.enum(SORT_KEYS).optional(),
  order: z.enum(['asc', 'desc']).optional(),
  limit: paging.shape.limit.unwrap().optional().describe('Left out: all of them.'),
  cursor: z.coerce.number().int().min(0).optional(),
});

export const RUNBOOK_ROUTES: Route[] = [
  route({
    method: 'get',
    path: `${PROJECT}/runbooks`,
    summary: 'List or search runbooks',
    query: listQuery,
    async handle({ services, caller, query: { q, runnable, tag = [], cursor, ...browsing } }) {
      const all = await services.runbooks.list(caller, { text: q, runnable });
      // A tag may have a comma in it, so each value counts whole as well.
      const tags = [tag].flat().flatMap((value) => [value, ...value.split(',')]);
      const page = browse(all, { ...browsing, tags, offset: cursor });
      const overview = browsing.limit && {
        overview: { total: all.length, tags: tagsOf(all), counts: page.counts },
      };
      return { json: { ...pageJson(page, runbookSummaryJson), ...overview } };
    },
  }),
  route({
    method: 'get',
    path: RUNBOOK,
    summary: 'Read a runbook',
    handle: ({ services, caller, param }) => runbookReply(services.runbooks.get(caller, param('slug'))),
  }),
  route({
    method: 'put',
    path: RUNBOOK,
    summary: 'Save a runbook',
    document: definition,
    handle: async ({ services, caller, param, header, text, locale }) =>
      savedReply(
        await services.runbooks.save(caller, param('slug'), text(), baseVersion(header('if-match'))),
        locale,
      ),
  }),
  route({
    method: 'delete',
    path: RUNBOOK,
    summary: 'Delete a runbook that is not active',
    handle: ({ services, caller, param }) => services.runbooks.remove(caller, param('slug')),
  }),
  route({
    method: 'put',
    path: `${RUNBOOK}/status`,
    summary: 'Activate or disable a runbook, or send it back to draft',
    body: z.strictObject({ status }),
    handle: ({ services, caller, param, body }) =>
      runbookReply(services.runbooks.setStatus(caller, param('slug'), body.status)),
  }),
  route({
    method: 'put',
    path: `${RUNBOOK}/workers`,
    summary: 'Open a runbook to workers, or close it',
    body: z.strictObject({ allowed: z.boolean() }),
    handle: ({ services, caller, param, body }) =>
      runbookReply(services.runbooks.setWorkers(caller, param('slug'), body.allowed)),
  }),
  route({
    method: 'put',
    path: `${RUNBOOK}/protected`,
    summary: 'Let only admins edit a runbook',
    body: z.strictObject({ protected: z.boolean() }),
    handle: ({ services, caller, param, body }) =>
      runbookReply(services.runbooks.setProtected(caller, param('slug'), body.protected)),
  }),
  route({
    method: 'post',
    path: `${RUNBOOK}/duplicate`,
    summary: 'Copy a runbook to a new draft',
    body: z.strictObject({ slug: z.string(), name: z.string().optional() }),
    handle: async ({ services, caller, param, body, locale }) =>
      savedReply(await services.runbooks.duplicate(caller, param('slug'), body), locale),
  }),
  route({
    method: 'get',
    path: `${RUNBOOK}/versions`,
    summary: "List a runbook's versions",
    handle: async ({ services, caller, param }) => ({
      json: pageJson({ items: await services.runbooks.versions(caller, param('slug')) }, versionJson),
    }),
  }),
  route({
    method: 'get',
    path: `${RUNBOOK}/versions/:version`,
    summary: 'Read a version',
    async handle({ services, caller, param }) {
      const version = await services.runbooks.version(caller, param('slug'), versionIn(param));
      return { json: { ...versionJson(version), source: version.source, definition: version.value } };
    },
  }),
  route({
    method: 'get',
    path: `${RUNBOOK}/versions/:version/diff`,
    summary: 'Compare a version with the one before it, or with another',
    query: z.strictObject({ from: versionNumber.optional() }),
    async handle({ services, caller, param, query }) {
      const to = versionIn(param);
      return { text: await services.runbooks.diff(caller, param('slug'), query.from ?? to - 1, to) };
    },
  }),
  route({
    method: 'post',
    path: `${RUNBOOK}/versions/:version/restore`,
    summary: 'Save an earlier version again',
    handle: async ({ services, caller, param, header, locale }) =>
      savedReply(
        await services.runbooks.restore(
          caller,
          param('slug'),
          versionIn(param),
          baseVersion(header('if-match')),
        ),
        locale,
      ),
  }),
];

async function runbookReply(found: Promise<Runbook>): Promise<Reply> {
  const runbook = await found;
  return { json: runbookJson(runbook), etag: runbook.version };
}

function savedReply({ runbook, outcome, warnings }: Saved, locale: Locale): Reply {
  const json = {
    ...runbookJson(runbook),
    outcome,
    warnings: warnings.map((warning) => problemJson(warning, locale)),
  };
  return { json, etag: runbook.version, status: outcome === 'created' ? 201 : 200 };
}

function versionIn(param: (name: string) => string): number {
  return parseField('version', versionNumber.min(1), param('version'));
}

/** A bare number, or the ETag as it came; a proxy that compresses makes that a weak one. */
function baseVersion(ifMatch: string | undefined): BaseVersion | undefined {
  if (ifMatch === undefined) return undefined;
  if (ifMatch === '*') return 'any';
  const digits = /^(?:W\/)?"?(\d{1,9})"?$/.exec(ifMatch)?.[1];
  if (!digits) throw new Refusal('invalid', msg('api.badIfMatch'));
  return Number(digits);
}
