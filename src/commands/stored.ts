import { isDeepStrictEqual } from 'node:util';
import { isMap, parseDocument } from 'yaml';
import type { Json } from '../core/json.ts';
import type { RunbookStatus } from '../core/runbook-list.ts';
import { salvageDefinition } from '../definition/salvage.ts';
import { isSameInOrder } from '../services/runbooks/sameness.ts';
import type { Client } from './client.ts';
import { type RunbookFile, slugOf } from './files/read.ts';
import { plainText } from './files/split.ts';

/** A runbook as the API gives it. */
export interface StoredRunbook {
  slug: string;
  status: RunbookStatus;
  version: number;
  protected: boolean;
  source: string;
  definition: Json;
  called_by: string[];
}

const AT_ONCE = 8;

export async function storedSlugs(client: Client): Promise<string[]> {
  return (await client.list<{ slug: string }>('runbooks')).map(({ slug }) => slug);
}

export async function storedRunbooks(client: Client, slugs: readonly string[]): Promise<StoredRunbook[]> {
  const found: StoredRunbook[] = [];
  while (found.length < slugs.length) {
    const batch = slugs.slice(found.length, found.length + AT_ONCE);
    found.push(...(await Promise.all(batch.map((slug) => client.call<StoredRunbook>(['runbooks', slug])))));
  }
  return found;
}

/** As it was written, with a `slug` added where the name would not give it. */
export function exportedSource({ slug, source, definition }: StoredRunbook): string {
  const text = plainText(source);
  const root = slugOf(salvageDefinition(definition)) === slug ? undefined : parseDocument(text).contents;
  if (!isMap(root)) return text;
  const [start] = root.range;
  if (root.flow) {
    const gap = /^\s*/.exec(text.slice(start + 1))?.[0] ?? '';
    return `${text.slice(0, start + 1)}${gap}"slug": "${slug}",${text.slice(start + 1)}`;
  }
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const indent = /^ */.exec(text.slice(lineStart))?.[0] ?? '';
  return `${text.slice(0, lineStart)}${indent}slug: "${slug}"\n${text.slice(lineStart)}`;
}

/** By the server's own rule: a changed comment is a change, and in JSON only the values count. */
export function saysTheSame({ source, document, draft }: RunbookFile, stored: StoredRunbook): boolean {
  const [ours, theirs] = [document.value, stored.definition].map((value) => ({
    ...Object(value),
    slug: stored.slug,
  }));
  const parsed = [draft, salvageDefinition(stored.definition)].map(({ slug: _, ...rest }) => rest);
  const tidy = (text: string): string => plainText(text).trim();
  return (
    isDeepStrictEqual(ours, theirs) &&
    isSameInOrder(parsed[0], parsed[1]) &&
    (isJson(source) || tidy(source) === tidy(stored.source) || tidy(source) === tidy(exportedSource(stored)))
  );
}

export function isJson(source: string): boolean {
  return /^\s*\{\s*"/.test(source);
}
