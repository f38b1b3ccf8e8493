import { msg } from '../../text/message.ts';
import { type Client, connect, type ServerOptions } from '../client.ts';
import { EXIT, type ExitCode, Failure } from '../exit.ts';
import { definitionsIn, ignoredFiles, readOrFail } from '../files/check.ts';
import type { Library } from '../files/read.ts';
import { hasProblems, type Remark, remarkCounts, remarkLines, remarksJson } from '../files/remarks.ts';
import { interruptible } from '../interruption.ts';
import { narrator, printJson, say } from '../output.ts';
import type { Change } from './change.ts';
import { definitionsOf, readProject } from './project.ts';
import { checkRunbooks, planRunbooks, type StatusOptions } from './runbooks.ts';

interface ApplyOptions extends ServerOptions, StatusOptions {
  dryRun?: boolean;
}

interface Plan {
  changes: Change[];
  remarks: Remark[];
  /** Runbooks that the server has and the folder hasn't. They are left alone. */
  unmanaged: string[];
}

export async function apply(paths: string[], options: ApplyOptions): Promise<ExitCode> {
  if (options.draft && options.activate) throw new Failure(EXIT.usage, msg('cli.draftOrActivate'));
  const { json, dryRun = false } = options;
  const tell = narrator(options);
  const library = readOrFail(paths);
  const client = await connect(options);
  const { changes, remarks, unmanaged } = await plan(client, library, options);
  const ok = !hasProblems(remarks);
  const due = changes.filter(({ action }) => action !== 'unchanged');
  const ignored = ignoredFiles(library);

  for (const file of ignored) tell(say(msg('cli.ignored', { file })));
  for (const line of remarkLines(remarks)) tell(line);
  for (const change of changes) for (const line of linesOf(change)) tell(line);
  if (ok && unmanaged.length > 0) tell(say(msg('cli.unmanaged', { runbooks: unmanaged })));
  const writes = changes.filter(({ action, secret_env }) => action !== 'unchanged' || secret_env);
  if (!dryRun) await interruptible((asked) => make(client, writes, asked));
  const counts = { changed: due.length, unchanged: changes.length - due.length };
  if (ok) tell(say(msg(dryRun ? 'cli.wouldApply' : 'cli.applied', counts)));
  else tell(`${remarkCounts(remarks)} ${say(msg('cli.nothingApplied'))}`);

  if (json) printJson({ ok, dry_run: dryRun, changes, unmanaged, ignored, ...remarksJson(remarks) });
  return ok ? EXIT.ok : EXIT.failed;
}

/** Where there is any problem, there are no changes. */
async function plan(client: Client, library: Library, options: ApplyOptions): Promise<Plan> {
  const project = await readProject(client, library);
  const given = new Set(library.runbooks.map(({ slug }) => slug));
  const unmanaged = project.slugs.filter((slug) => !given.has(slug));
  const remarks = [...library.remarks, ...(await checkRunbooks(project, library, options))];
  const runbooks = hasProblems(remarks) ? undefined : planRunbooks(project, library, options);
  const definitions = { ...definitionsOf(project), ...definitionsIn(library) };
  const triggers =
    library.triggers.length > 0
      ? await (await import('./triggers.ts')).planTriggers(client, project, definitions, library.triggers)
      : { changes: [], remarks: [] };
  remarks.push(...(runbooks?.remarks ?? []), ...triggers.remarks);
  const changes = runbooks && !hasProblems(remarks) ? [...runbooks.changes, ...triggers.changes] : [];
  return { changes, remarks, unmanaged };
}

function linesOf({ kind, name, action, status, diff, secret_env: variable }: Change): string[] {
  return [
    action !== 'unchanged' && say(msg(`cli.change_${action}`, { kind: msg(`cli.kind_${kind}`), name })),
    diff,
    variable && say(msg('cli.secretFrom', { name, variable })),
    status && status !== 'active' && say(msg(`cli.stays_${status}`, { name })),
  ].flatMap((line) => line || []);
}

/** An interruption waits for the change under way, or a new runbook would be left a draft. */
async function make(client: Client, changes: readonly Change[], asked: AbortSignal): Promise<void> {
  for (const [done, change] of changes.entries()) {
    try {
      if (asked.aborted) throw new Failure(EXIT.interrupted, msg('cli.asAsked'));
      await change.make(client);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const { exitCode, reason, details } = error;
      const progress = { name: change.name, done, total: changes.length, reason };
      throw new Failure(exitCode, msg('cli.stopped', progress), details);
    }
  }
}
