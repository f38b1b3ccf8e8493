import '../test/support/offline.ts';
import { loadavg } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, program } from 'commander';
import { isMet } from './figure.ts';
import { asJson, asMarkdown, asText, describeMachine, type Report } from './report.ts';
import { createRig } from './rig/rig.ts';
import { SCENARIOS } from './scenarios/index.ts';

const LONGEST_SCENARIO_MS = 300_000;

const names = Object.keys(SCENARIOS);
const { json, markdown, profile } = program
  .name('npm run bench --')
  .addArgument(new Argument('[scenario...]', 'left out: all of them').choices(names))
  .option('--json', 'print the results as JSON')
  .option('--markdown', 'print the table of docs/performance.md')
  .option('--profile <folder>', 'leave a CPU profile of each bot there', (folder) => resolve(folder))
  .parse()
  .opts();

const report: Report = {
  machine: describeMachine(),
  versions: { Node: process.versions.node },
  loadAverage: loadavg()[0]!,
  seconds: 0,
  figures: [],
  errors: {},
};

let isInterrupted = false;
const interrupted = new Promise<void>((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve)).then(
  () => {
    isInterrupted = true;
  },
);

for (const scenario of program.args.length > 0 ? program.args : names) {
  console.error(`Measuring ${scenario}, ${Math.round(process.uptime())} s in`);
  const rig = createRig(report.versions, profile);
  const tooLong = sleep(LONGEST_SCENARIO_MS, undefined, { ref: false });
  try {
    const figures = await Promise.race([SCENARIOS[scenario]!(rig), tooLong, interrupted]);
    if (!figures) throw new Error(isInterrupted ? 'It was interrupted.' : 'It took too long.');
    report.figures.push(...figures.map((figure) => ({ scenario, ...figure })));
  } catch (error) {
    console.error(error);
    report.errors[scenario] = String(error);
  } finally {
    await rig.end();
  }
  if (isInterrupted) break;
}

report.seconds = process.uptime();
console.log((json ? asJson : markdown ? asMarkdown : asText)(report));
const isGood =
  Object.keys(report.errors).length === 0 && report.figures.every((each) => isMet(each) !== false);
process.exit(isGood ? 0 : 1);
