#!/usr/bin/env node
import { Command } from 'commander';
import { print, say } from './commands/output.ts';
import { Refusal } from './core/refusal.ts';
import { msg } from './text/message.ts';

// Each command loads what it needs, so that none pays for the server's modules.
const program = new Command('runbook').description(say(msg('cli.program')));

program
  .command('serve')
  .description(say(msg('cli.serve')))
  .action(async () => (await import('./commands/serve.ts')).serve());

for (const [name, issue] of [
  ['login', 'signInLink'],
  ['token', 'token'],
] as const) {
  program
    .command(name)
    .description(say(msg(`cli.${name}`)))
    .argument('<email>', say(msg('cli.email')))
    .option('--project <name>', say(msg('cli.project')), 'default')
    .action(async (email: string, { project }: { project: string }) => {
      const { asOperator } = await import('./commands/operator.ts');
      print(await asOperator((operator) => operator[issue](email, project)));
    });
}

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  process.stderr.write(`${say(error.reason)}\n`);
  process.exitCode = 1;
}
