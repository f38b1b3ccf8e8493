import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';

export interface Found {
  file: string;
  /** It was named itself, and not just met in a folder. */
  isNamed: boolean;
}

const OURS = /\.(ya?ml|json)$/i;
const HIDDEN = /^([.#~]|node_modules$)/;
/** Other tools' files, which would pass for a faulty runbook. */
const OTHER_TOOLS =
  /^(package(-lock)?\.json|[tj]sconfig.*\.json|.+\.schema\.json|(docker-)?compose\.ya?ml|pnpm-lock\.yaml)$/;

/** Each file once, in a steady order. One that is named but missing is listed, so that reading it says so. */
export function findFiles(paths: readonly string[]): Found[] {
  const found = new Map<string, Found>();
  for (const path of paths) {
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    for (const file of isFolder ? filesIn(path) : [path]) {
      const key = statSync(file, { throwIfNoEntry: false })?.isFile() ? realpathSync.native(file) : file;
      if (!isFolder || !found.has(key)) found.set(key, { file, isNamed: !isFolder });
    }
  }
  return [...found.values()];
}

export function isReadInFolders(name: string): boolean {
  return OURS.test(name) && !HIDDEN.test(name) && !OTHER_TOOLS.test(name);
}

/** A link to a folder is not followed, so there is no loop. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return HIDDEN.test(entry.name) ? [] : filesIn(path);
      return isReadInFolders(entry.name) ? [path] : [];
    });
}
