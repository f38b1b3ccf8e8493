import { cpus, totalmem, type } from 'node:os';
import { type Figure, isMet } from './figure.ts';

export interface Report {
  machine: string;
  versions: Record<string, string>;
  /** Over the minute before the benchmark began. Much above zero, and something else was running. */
  loadAverage: number;
  seconds: number;
  figures: (Figure & { scenario: string })[];
  /** By scenario, of those that could not be measured. */
  errors: Record<string, string>;
}

const HEAD = ['scenario', 'figure', 'measured', 'target', 'result'];
const BOUNDS: Record<string, string> = { under: '<', atMost: '≤', atLeast: '≥' };

export function describeMachine(): string {
  const cores = cpus();
  return `${type()} ${process.arch}, ${cores.length} cores of ${cores[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
}

export function asJson(report: Report): string {
  const figures = report.figures.map((figure) => ({ ...figure, met: isMet(figure) }));
  return JSON.stringify({ ...report, figures }, null, 2);
}

export function asMarkdown(report: Report): string {
  const rows = [HEAD, HEAD.map(() => '---'), ...rowsOf(report)];
  return [circumstances(report), '', ...rows.map((row) => `| ${row.join(' | ')} |`)].join('\n');
}

export function asText(report: Report): string {
  const rows = [HEAD, ...rowsOf(report)];
  const widths = HEAD.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)).join('  '));
  return [circumstances(report), '', ...lines.map((line) => line.trimEnd())].join('\n');
}

function circumstances({ machine, versions, loadAverage, seconds }: Report): string {
  const programs = Object.entries(versions).map((pair) => pair.join(' '));
  return `${machine}.\n${programs.join(', ')}.\nLoad average before: ${loadAverage.toFixed(2)}. Took ${Math.round(seconds)} s.`;
}

function rowsOf({ figures, errors }: Report): string[][] {
  return [
    ...figures.map(({ scenario, ...figure }) => {
      const amount = (value: number) =>
        `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${figure.unit}`.trim();
      const target = Object.entries(figure.target ?? {}).map(
        ([bound, limit]) => `${BOUNDS[bound]} ${amount(limit)}`,
      );
      const result = figure.target && (isMet(figure) ? 'met' : 'MISSED');
      return [scenario, figure.name, amount(figure.value), target.join(), result ?? ''];
    }),
    ...Object.entries(errors).map(([scenario, error]) => [scenario, error.split('\n')[0]!, '', '', 'FAILED']),
  ];
}
