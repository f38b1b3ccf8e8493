import type { Problem } from '../../core/refusal.ts';
import { calleesOf } from '../../definition/reach.ts';
import { msg } from '../../text/message.ts';
import { checkRunbook, definitionsIn } from '../files/check.ts';
import type { Library, RunbookFile } from '../files/read.ts';
import { type Remark, remarksOn } from '../files/remarks.ts';
import { exportedSource, saysTheSame } from '../stored.ts';
import { type Change, diffOf } from './change.ts';
import { activationObstacles, saveObstacles } from './obstacles.ts';
import { around, definitionsOf, type Project, type ProjectRunbook, withOutline } from './project.ts';

export interface StatusOptions {
  /** New runbooks stay drafts. */
  draft?: boolean;
  /** Drafts that are there already are activated too. */
  activate?: boolean;
}

interface Intent {
  file: RunbookFile;
  current?: ProjectRunbook;
  next: ProjectRunbook;
  saves: boolean;
  activates: boolean;
}

/** Checks each file against the project as it will be. A fault in one that stays as it is holds nothing up. */
export async function checkRunbooks(
  project: Project,
  library: Library,
  options: StatusOptions,
): Promise<Remark[]> {
  const { connections, slugs, maxCommandTimeoutSeconds } = project;
  const runbooks = { ...definitionsOf(project), ...definitionsIn(library) };
  const runbookSlugs = [...slugs, ...Object.keys(runbooks)];
  const remarks: Remark[] = [];
  for (const file of library.runbooks) {
    const found = await checkRunbook(file, { connections, runbooks, runbookSlugs, maxCommandTimeoutSeconds });
    const { saves, activates } = intentOf(project, file, options);
    remarks.push(...(saves || activates ? found : found.map((remark) => ({ ...remark, isWarning: true }))));
  }
  return remarks;
}

/**
 * Rehearses the changes on `project`, callees first. The server checks each save by itself, so one that it
 * would refuse just yet is put off: a callee can drop an input only after its callers have.
 */
export function planRunbooks(
  project: Project,
  library: Library,
  options: StatusOptions,
): { changes: Change[]; remarks: Remark[] } {
  const changes: Change[] = [];
  let pending = calleesFirst(library.runbooks).map((file) => intentOf(project, file, options));
  for (;;) {
    const blocked = new Map<Intent, Problem[]>();
    for (const intent of pending) {
      const problems = obstaclesTo(project, intent);
      if (problems.length > 0) blocked.set(intent, problems);
      else {
        project.runbooks.set(intent.next.slug, intent.next);
        changes.push(changeOf(intent));
      }
    }
    if (blocked.size === 0 || blocked.size === pending.length)
      return { changes, remarks: remarksOf(blocked) };
    pending = [...blocked.keys()];
  }
}

function calleesFirst(files: readonly RunbookFile[]): RunbookFile[] {
  const unplaced = new Map(files.map((file) => [file.slug, file]));
  function withCallees(slug: string): RunbookFile[] {
    const file = unplaced.get(slug);
    unplaced.delete(slug);
    return file ? [...calleesOf(file.draft).flatMap(withCallees), file] : [];
  }
  return files.flatMap(({ slug }) => withCallees(slug));
}

/** Someone disabled a runbook for a reason that no file knows, so nothing here ever activates that one. */
function intentOf({ runbooks }: Project, file: RunbookFile, options: StatusOptions): Intent {
  const { slug, source, draft, document } = file;
  const current = runbooks.get(slug);
  const activates =
    draft.steps.length > 0 &&
    (current ? current.status === 'draft' && options.activate === true : !options.draft);
  const status = activates ? 'active' : (current?.status ?? 'draft');
  const stored = {
    version: 0,
    protected: false,
    called_by: [],
    ...current,
    slug,
    status,
    source,
    definition: document.value,
  };
  return {
    file,
    current,
    activates,
    next: withOutline(stored, draft),
    saves: !current || !saysTheSame(file, current),
  };
}

function obstaclesTo(project: Project, { next, saves, activates }: Intent): Problem[] {
  if (!saves && !activates) return [];
  const part = around(project, next);
  const problems = saves ? saveObstacles(part, next) : [];
  return problems.length === 0 && activates ? activationObstacles(part, next) : problems;
}

function remarksOf(blocked: ReadonlyMap<Intent, Problem[]>): Remark[] {
  const slugs = new Set([...blocked.keys()].map(({ next }) => next.slug));
  return [...blocked].flatMap(([{ file, next }, problems]) => {
    const callees = next.callees.filter((slug) => slugs.has(slug));
    // Its own problems would only echo theirs: against the finished project it had none.
    return remarksOn(
      file,
      callees.length > 0 ? [{ path: [], message: msg('cli.waitsForCallees', { callees }) }] : problems,
    );
  });
}

function changeOf({ file, current, next, saves, activates }: Intent): Change {
  const { slug, source, status, version } = next;
  const action = !current ? 'create' : saves ? 'update' : activates ? 'activate' : 'unchanged';
  return {
    kind: 'runbook',
    name: slug,
    file: file.file,
    action,
    status,
    diff: saves
      ? diffOf(`${slug}@${version}`, file.file, current ? exportedSource(current) : '', source)
      : '',
    async make(client) {
      const headers = { 'if-match': String(version) };
      if (saves) await client.call(['runbooks', slug], { method: 'PUT', body: source, headers });
      if (activates) await client.call(['runbooks', slug, 'status'], { method: 'PUT', body: { status } });
    },
  };
}
