import { runTests } from '../simulation/run-tests.ts';
import { msg } from '../text/message.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { checkOffline, definitionsIn, readOrFail } from './files/check.ts';
import type { Library } from './files/read.ts';
import {
  hasProblems,
  type Remark,
  remarkCounts,
  remarkLines,
  remarksJson,
  remarksOn,
} from './files/remarks.ts';
import { type OutputOptions, print, printJson, say } from './output.ts';

interface Result {
  runbook: string;
  file: string;
  name: string;
  passed: boolean;
  remarks: Remark[];
}

export async function test(paths: string[], { json }: OutputOptions): Promise<ExitCode> {
  const library = readOrFail(paths);
  const remarks = await checkOffline(library);
  const isValid = !hasProblems(remarks);
  const results = isValid ? await resultsOf(library) : [];
  const failed = results.filter(({ passed }) => !passed).length;
  const ok = isValid && failed === 0;
  const untested = library.runbooks.filter(({ draft }) => draft.tests.length === 0).map(({ slug }) => slug);
  if (json) {
    const tests = results.map(({ remarks, ...result }) => ({
      ...result,
      problems: remarksJson(remarks).problems,
    }));
    printJson({ ok, tests, untested, ...remarksJson(remarks) });
  } else {
    for (const line of remarkLines(remarks)) print(line);
    for (const { runbook, name, passed, remarks } of results)
      print([`${passed ? '✓' : '✗'} ${runbook}: ${name}`, ...remarkLines(remarks)].join('\n'));
    if (isValid && untested.length > 0) print(say(msg('cli.untested', { runbooks: untested })));
    print(
      isValid
        ? say(msg('cli.testCounts', { passed: results.length - failed, failed }))
        : remarkCounts(remarks),
    );
  }
  return ok ? EXIT.ok : EXIT.failed;
}

async function resultsOf(library: Library): Promise<Result[]> {
  const definitions = definitionsIn(library);
  const results: Result[] = [];
  for (const runbook of library.runbooks) {
    for (const { name, passed, problems } of await runTests(runbook.slug, definitions))
      results.push({
        runbook: runbook.slug,
        file: runbook.file,
        name,
        passed,
        remarks: remarksOn(runbook, problems),
      });
  }
  return results;
}
