import { randomUUID } from 'node:crypto';
import { lstatSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { msg } from '../text/message.ts';
import { connect, type ServerOptions } from './client.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { isReadInFolders } from './files/find.ts';
import { type Library, readLibrary, type Written } from './files/read.ts';
import { narrator, printJson, say } from './output.ts';
import {
  exportedSource,
  isJson,
  type StoredRunbook,
  saysTheSame,
  storedRunbooks,
  storedSlugs,
} from './stored.ts';
import { type StoredTrigger, triggerSource, withSwitch } from './stored-trigger.ts';

interface Export {
  kind: 'runbook' | 'trigger';
  name: string;
  source: string;
  /** Where the folder has it already. */
  home?: Written;
  isSame: boolean;
}

/** In characters: four bytes each still fit a file system's 255. */
const LONGEST_STEM = 56;

export async function exportTo(folder: string, options: ServerOptions): Promise<ExitCode> {
  const client = await connect(options);
  const [runbooks, triggers] = await Promise.all([
    storedSlugs(client).then((slugs) => storedRunbooks(client, slugs)),
    client.list<StoredTrigger>('triggers'),
  ]);
  mkdirSync(folder, { recursive: true });
  const library = readLibrary([folder]);
  const exports = [
    ...runbooks.map((stored) => runbookExport(stored, library)),
    ...triggers.map((stored) => triggerExport(stored, library)),
  ];

  const tell = narrator(options);
  const files = exports.map((each) => {
    const { kind, name, home, isSame } = each;
    const file = home?.file ?? freeName(folder, each);
    if (!isSame) {
      if (home) home.source = each.source;
      replace(file, home ? textOf(file, library) : each.source);
      tell(say(msg('cli.wrote', { file })));
    }
    return { kind, name, file, written: !isSame };
  });
  const written = files.filter((file) => file.written).length;
  tell(say(msg('cli.exported', { written, unchanged: files.length - written })));
  if (options.json) printJson({ ok: true, files });
  return EXIT.ok;
}

function runbookExport(stored: StoredRunbook, { runbooks }: Library): Export {
  const home = runbooks.find(({ slug }) => slug === stored.slug);
  const isSame = home !== undefined && saysTheSame(home, stored);
  return { kind: 'runbook', name: stored.slug, source: exportedSource(stored), home, isSame };
}

function triggerExport(stored: StoredTrigger, { triggers }: Library): Export {
  const { name } = stored;
  const home = triggers.find((file) => file.name === name);
  const isSame =
    home !== undefined && triggerSource(name, withSwitch(home.body, stored)) === triggerSource(name, stored);
  return { kind: 'trigger', name, source: triggerSource(name, stored, home?.secretVariable), home, isSame };
}

/** The name comes from the server, so all that could lead out of the folder is taken out of it. */
function freeName(folder: string, { kind, name, source }: Export): string {
  const stem = [...name.replace(/[^\p{L}\p{M}\p{N}_-]/gu, '_')].slice(0, LONGEST_STEM).join('');
  const ending = `${kind === 'trigger' ? '.trigger' : ''}.${isJson(source) ? 'json' : 'yaml'}`;
  for (let copy = 1; ; copy++) {
    const candidate = `${stem}${copy > 1 ? `-${copy}` : ''}${ending}`;
    const file = join(folder, isReadInFolders(candidate) ? candidate : `_${candidate}`);
    if (!lstatSync(file, { throwIfNoEntry: false })) return file;
  }
}

/** A file's documents, in their order, with a marker wherever two meet without one. */
function textOf(file: string, { runbooks, triggers }: Library): string {
  return [...runbooks, ...triggers]
    .filter((written) => written.file === file)
    .sort((a, b) => a.position - b.position)
    .map(({ source }) => source)
    .reduce((text, next) => `${text.replace(/\n?$/, '\n')}${/^---\s/.test(next) ? '' : '---\n'}${next}`);
}

/** A rename leaves no file half written, and replaces a link where a write would follow it out of the folder. */
function replace(file: string, text: string): void {
  const draft = join(dirname(file), `.${randomUUID()}`);
  writeFileSync(draft, text, { flag: 'wx' });
  renameSync(draft, file);
}
