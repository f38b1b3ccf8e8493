import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { doubledOn } from '../test/chaos/checks/chat.ts';
import { statusOf } from '../test/chaos/checks/runs.ts';
import { factsOf, groupBy } from '../test/chaos/evidence.ts';
import type { runChaos } from '../test/chaos/run.ts';

const MOST_SHOWN = 20;

/** Says what happened, so that a run in which little did is not taken for proof, and then what went wrong. */
export function report({ faults, evidence, violations }: Awaited<ReturnType<typeof runChaos>>): void {
  const { runs, writes, commands, cards } = evidence;
  const started = runs.filter(({ header }) => !header.parent);
  const acts = factsOf(runs, 'acted');
  const tallies = {
    Faults: faults,
    'Runs started': started.map(({ header }) => header.surface),
    'Runs, with children': runs.map(statusOf),
    Acts: acts.map(({ action }) => action),
    'Acts, by surface': acts.map(({ surface }) => surface),
    'Unsafe requests': [...writes.map(() => 'POST or AWS write'), ...commands.map(() => 'SSM command')],
    Recoveries: [
      ...factsOf(runs, 'request_taken_over').map(() => 'request taken over'),
      ...factsOf(runs, 'step_ended').flatMap(({ result }) =>
        result.cause === 'unknown' ? 'outcome unknown' : [],
      ),
    ],
    Cards: cards.map(({ service }) => service),
    'Cards doubled on Teams': doubledOn('teams', evidence).map(() => 'as its posts cannot be searched'),
    Violations: violations.map(({ kind }) => kind),
  };
  for (const [title, names] of Object.entries(tallies)) {
    console.log(`${title}: ${names.length}`);
    for (const [name, same] of groupBy(names.toSorted(), String))
      console.log(`${String(same.length).padStart(7)}  ${name}`);
  }
  for (const { kind, what } of violations.slice(0, MOST_SHOWN)) console.log(`${kind}: ${what}`);
  if (violations.length > 0) {
    const file = join(tmpdir(), `runbook-chaos-${process.pid}.json`);
    writeFileSync(file, JSON.stringify({ violations, ...evidence }));
    console.log(`The evidence is in ${file}`);
  }
  console.log(`Took ${Math.round(process.uptime())} s`);
}
