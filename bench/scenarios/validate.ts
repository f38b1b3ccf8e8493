import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { figure, median } from '../figure.ts';
import { range, sample, timed } from '../measure.ts';
import { CLI, ROOT, type Scenario } from '../rig/rig.ts';

export const validate: Scenario = async (rig) => {
  const cwd = rig.folder();
  const example = readFileSync(join(ROOT, 'examples/rolling-restart.yaml'), 'utf8');
  const files = range(500).map((index) => `restart-${index}.yaml`);
  for (const [index, file] of files.entries())
    writeFileSync(join(cwd, file), `slug: restart-${index}\n${example.replace(/^slug:.*\n/m, '')}`);

  const timeOf = async (paths: string[]) => {
    const run = () => promisify(execFile)(process.execPath, [CLI, 'validate', ...paths], { cwd });
    return median(await sample({ warmUp: 1, count: 3 }, () => timed(run)));
  };
  return [
    figure('`runbook validate`, one file', await timeOf(files.slice(0, 1)), 'ms', { under: 500 }),
    figure('`runbook validate`, 500 files', await timeOf(files), 'ms', { under: 3000 }),
  ];
};
