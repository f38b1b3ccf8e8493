import { createTwoFilesPatch } from 'diff';
import { parseDocument } from 'yaml';
import { isJsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import type { Version } from '../../store/versions.ts';
import { msg } from '../../text/message.ts';
import type { Context } from '../context.ts';

/** A diff takes time by the square of this, on the thread that serves everyone. */
const LINES_CHANGED = 2000;

export async function findVersion(
  { runbooks, versions }: Context,
  runbook: RunbookRecord,
  version: number,
): Promise<Version> {
  const id = (await runbooks.versionIds(runbook._id))[version - 1];
  if (id) return versions.get(id);
  throw new Refusal(
    'not_found',
    msg('services.noSuchVersion', { slug: runbook.slug, version, newest: runbook.version }),
  );
}

/** A unified diff. Version 0 is the empty text. */
export async function diffVersions(
  context: Context,
  runbook: RunbookRecord,
  from: number,
  to: number,
): Promise<string> {
  const sourceOf = async (version: number): Promise<string> =>
    version === 0 ? '' : inLines(await findVersion(context, runbook, version));
  const [before, after] = await Promise.all([sourceOf(from), sourceOf(to)]);
  const options = { stripTrailingCr: true, maxEditLength: LINES_CHANGED };
  const patch = createTwoFilesPatch(
    `${runbook.slug}@${from}`,
    `${runbook.slug}@${to}`,
    before,
    after,
    undefined,
    undefined,
    options,
  );
  if (patch === undefined)
    throw new Refusal('too_large', msg('services.diffTooLarge', { limit: LINES_CHANGED }));
  return patch;
}

/** Programs send JSON on one line, where a diff could show no change but the whole. */
function inLines({ source, value }: Version): string {
  return /^\{.*\}$/.test(source.trim()) ? `${JSON.stringify(value, null, 2)}\n` : source;
}

/** The source under another slug and name, with its comments. */
export function renamedSource({ source, value }: Version, slug: string, name?: string): string {
  if (!isJsonObject(value) || (value.slug === undefined && name === undefined)) return source;
  const fields = { ...(value.slug !== undefined && { slug }), ...(name !== undefined && { name }) };
  if (source.trimStart().startsWith('{')) return JSON.stringify({ ...value, ...fields }, null, 2);
  const document = parseDocument(source);
  for (const [field, text] of Object.entries(fields)) document.set(field, text);
  return document.errors.length > 0
    ? JSON.stringify({ ...value, ...fields }, null, 2)
    : document.toString({ lineWidth: 0 });
}
