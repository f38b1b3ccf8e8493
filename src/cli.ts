#!/usr/bin/env node
import { CommanderError } from 'commander';
import { EXIT, Failure } from './commands/exit.ts';
import { printAside, printJson, say } from './commands/output.ts';
import { createProgram } from './commands/program.ts';
import { Refusal } from './core/refusal.ts';
import { readEnvironment } from './settings.ts';
import { msg } from './text/message.ts';

// A reader such as `head` may leave early. That must not stop an `apply` halfway.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  readEnvironment(process.cwd());
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  else report(failureOf(error));
}

function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof Refusal) return new Failure(EXIT.failed, error.reason);
  const { code, path } = error as NodeJS.ErrnoException;
  if (code && path) return new Failure(EXIT.failed, msg('cli.cannotUse', { path, code }));
  throw error;
}

function report({ exitCode, reason, details }: Failure): void {
  printAside([say(reason), ...details].join('\n  '));
  if (process.argv.includes('--json')) printJson({ ok: false, error: say(reason), details });
  process.exitCode = exitCode;
}
