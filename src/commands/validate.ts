import { msg } from '../text/message.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { checkOffline, ignoredFiles, readOrFail } from './files/check.ts';
import { hasProblems, remarkCounts, remarkLines, remarksJson } from './files/remarks.ts';
import { type OutputOptions, print, printJson, say } from './output.ts';

export async function validate(
  paths: string[],
  options: OutputOptions & { strict?: boolean },
): Promise<ExitCode> {
  const library = readOrFail(paths);
  const remarks = await checkOffline(library);
  const ok = options.strict ? remarks.length === 0 : !hasProblems(remarks);
  const runbooks = library.runbooks.map(({ slug, file }) => ({ slug, file }));
  const triggers = library.triggers.map(({ name, file }) => ({ name, file }));
  const ignored = ignoredFiles(library);
  if (options.json) printJson({ ok, runbooks, triggers, ignored, ...remarksJson(remarks) });
  else {
    for (const file of ignored) print(say(msg('cli.ignored', { file })));
    for (const line of remarkLines(remarks)) print(line);
    const checked = say(msg('cli.checked', { runbooks: runbooks.length, triggers: triggers.length }));
    print(`${checked} ${remarkCounts(remarks)}`);
  }
  return ok ? EXIT.ok : EXIT.failed;
}
