import { formatPath, type Problem } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';
import { say } from '../output.ts';
import type { Written } from './read.ts';

/** A problem or a warning, in its file. */
export interface Remark extends Problem {
  file: string;
  isWarning?: boolean;
}

export function remarksOn(
  { file, document }: Written,
  problems: readonly Problem[],
  isWarning = false,
): Remark[] {
  return problems.map((problem) => ({ ...document.locate(problem), file, isWarning }));
}

export function hasProblems(remarks: readonly Remark[]): boolean {
  return remarks.some(({ isWarning }) => !isWarning);
}

/** As compilers write them, so that editors and CI make links of them. */
export function remarkLines(remarks: readonly Remark[]): string[] {
  return inOrder(remarks).map(({ file, line = 1, column = 1, path, message, isWarning }) => {
    const place = path.length > 0 ? ` (${formatPath(path)})` : '';
    const text = `${say(message)}${place}`.replace(/\s*\n\s*/g, ' ');
    return `${file}:${line}:${column}: ${isWarning ? 'warning' : 'error'}: ${text}`;
  });
}

export function remarksJson(remarks: readonly Remark[]): { problems: object[]; warnings: object[] } {
  const json = (areWarnings: boolean): object[] =>
    inOrder(remarks)
      .filter(({ isWarning = false }) => isWarning === areWarnings)
      .map(({ file, line = 1, column = 1, path, message }) => ({
        file,
        line,
        column,
        path: formatPath(path),
        message: say(message),
      }));
  return { problems: json(false), warnings: json(true) };
}

export function remarkCounts(remarks: readonly Remark[]): string {
  const warnings = remarks.filter(({ isWarning }) => isWarning).length;
  return say(msg('cli.remarkCounts', { problems: remarks.length - warnings, warnings }));
}

function inOrder(remarks: readonly Remark[]): Remark[] {
  return remarks.toSorted(
    (a, b) =>
      a.file.localeCompare(b.file) || (a.line ?? 1) - (b.line ?? 1) || (a.column ?? 1) - (b.column ?? 1),
  );
}
