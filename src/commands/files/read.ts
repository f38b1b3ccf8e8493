import { readFileSync, statSync } from 'node:fs';
import { isJsonObject, type Json, type JsonObject } from '../../core/json.ts';
import { type Problem, Refusal } from '../../core/refusal.ts';
import { LIMITS } from '../../definition/limits.ts';
import { salvageDefinition } from '../../definition/salvage.ts';
import { type Definition, definition } from '../../definition/schema/definition.ts';
import { slugFromName } from '../../definition/slug.ts';
import { type Message, msg } from '../../text/message.ts';
import { nearest } from '../../text/nearest.ts';
import { findFiles } from './find.ts';
import { type Remark, remarksOn } from './remarks.ts';
import { type Piece, splitDocuments } from './split.ts';

export interface Written extends Piece {
  file: string;
}

export interface RunbookFile extends Written {
  slug: string;
  /** As much of it as fits the schema: all of it, once it has been checked. */
  draft: Definition;
}

export interface TriggerFile extends Written {
  name: string;
  /** The environment variable that holds its secret. */
  secretVariable?: string;
  /** What the API takes: the document without `trigger` and `secret_env`. */
  body: JsonObject;
}

export interface Library {
  runbooks: RunbookFile[];
  triggers: TriggerFile[];
  /** Documents in a folder that are plainly something else. */
  ignored: Written[];
  remarks: Remark[];
}

const FIELDS = Object.keys(definition.shape);

/** Reads files and folders. Nothing is checked yet, but that each can be read and has a name of its own. */
export function readLibrary(paths: readonly string[]): Library {
  const library: Library = { runbooks: [], triggers: [], ignored: [], remarks: [] };
  for (const { file, isNamed } of findFiles(paths)) {
    try {
      const pieces = splitDocuments(readText(file));
      if (pieces.length === 0 && isNamed) throw new Refusal('invalid', msg('definition.noDocument'));
      const isOurs = isNamed || pieces.some(({ document }) => looksLikeOurs(document.value));
      for (const piece of pieces) {
        if (isOurs) shelve(library, { ...piece, file });
        else library.ignored.push({ ...piece, file });
      }
    } catch (error) {
      library.remarks.push(...whyUnreadable(error).map((problem) => ({ ...problem, file })));
    }
  }
  library.remarks.push(
    ...repeats(library.runbooks, 'slug', ({ slug }) => slug),
    ...repeats(library.triggers, 'trigger', ({ name }) => name),
  );
  return library;
}

export function slugOf({ slug, name }: Definition): string {
  return slug || slugFromName(name);
}

function readText(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Refusal('invalid', msg('cli.notAFile'));
  if (stats.size > LIMITS.fileBytes)
    throw new Refusal('too_large', msg('definition.fileTooLarge', { limit: LIMITS.fileBytes }));
  return new TextDecoder().decode(readFileSync(file));
}

function whyUnreadable(error: unknown): readonly Problem[] {
  const about = (message: Message): Problem[] => [{ path: [], message }];
  if (error instanceof Refusal) return error.problems.length > 0 ? error.problems : about(error.reason);
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!code || !syscall) throw error;
  return about(code === 'ENOENT' ? msg('cli.noSuchFile') : msg('cli.cannotRead', { code }));
}

/** Generous, as a faulty runbook that is passed over does more harm than a stranger's file that is refused. */
function looksLikeOurs(value: Json): boolean {
  if (Array.isArray(value))
    return value.some((item) => isJsonObject(item) && ('steps' in item || 'type' in item));
  if (!isJsonObject(value)) return false;
  const meant = Object.keys(value).map((key) => nearest(key, FIELDS));
  const known = meant.filter((field) => field !== undefined);
  return (
    known.includes('steps') ||
    'runbook' in value ||
    'trigger' in value ||
    2 * known.length >= Math.max(1, meant.length)
  );
}

function shelve({ runbooks, triggers }: Library, written: Written): void {
  const { value } = written.document;
  if (isJsonObject(value) && !('steps' in value) && ('trigger' in value || 'runbook' in value)) {
    const { trigger, secret_env: variable, ...body } = value;
    triggers.push({ ...written, body, name: String(trigger ?? ''), secretVariable: variable?.toString() });
  } else {
    const draft = salvageDefinition(value);
    runbooks.push({ ...written, draft, slug: slugOf(draft) });
  }
}

function repeats<Each extends Written>(
  all: readonly Each[],
  field: string,
  nameOf: (each: Each) => string,
): Remark[] {
  const firsts = new Map(all.toReversed().map((each) => [nameOf(each), each]));
  return all.flatMap((each) => {
    const name = nameOf(each);
    const first = firsts.get(name);
    if (!first || first === each) return [];
    return remarksOn(each, [
      { path: [field], message: msg('cli.repeated', { name, field, file: first.file }) },
    ]);
  });
}
