import { Command, InvalidArgumentError } from 'commander';
import { startReplicaSet } from '../test/chaos/replica-set.ts';
import { runChaos } from '../test/chaos/run.ts';
import { measureRecovery } from './recovery.ts';
import { report } from './report.ts';

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function onProgress(faults: number): void {
  if (faults % 20 === 0) console.log(`${faults} faults after ${Math.round(process.uptime())} s`);
}

// Exiting is what ends the bots and the database, and removes its data.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const program = new Command('npm run chaos --')
  .description('Breaks an installation while people use it, then checks that every promise was kept.')
  .option('--seed <number>', 'which faults, in which order', wholeNumber, 1)
  .option('--faults <number>', 'how many', wholeNumber, 200)
  .option('--without-fencing', 'take the fences out, to see the checker fail')
  .action(async (options) => {
    console.log(`Seed ${options.seed}, ${options.faults} faults`);
    const result = await runChaos({ ...options, onProgress, database: await startReplicaSet() });
    report(result);
    process.exit(result.violations.length > 0 ? 1 : 0);
  });

program
  .command('recovery')
  .description('Measures how long recovery takes, with the default timings.')
  .option('--rounds <number>', 'how often to take each figure', wholeNumber, 1)
  .action(async ({ rounds }) => {
    const { uri } = await startReplicaSet();
    process.exit((await measureRecovery(uri, rounds)) ? 0 : 1);
  });

await program.parseAsync();
