import { CommanderError } from 'commander';
import { Refusal } from '../core/refusal.ts';
import { loadEnvFile } from '../settings/env-file.ts';
import { msg } from '../text/message.ts';
import { EXIT, Failure } from './exit.ts';
import { printAside, printJson, say } from './output.ts';
import { createProgram } from './program.ts';
import { localise } from './usage.ts';

/** These are run in other programs' folders too, so a fault in the `.env` there is only pointed out. */
const RUN_ANYWHERE = ['validate', 'test', 'apply', 'export', 'run'];

/** Does what `words` say, with the `.env` of `folder`, and sets the exit code. */
export async function main(words: readonly string[], folder: string): Promise<void> {
  try {
    const loss = loadEnvFile(folder);
    const program = createProgram().hook('preAction', (_program, command) => {
      if (loss && !RUN_ANYWHERE.includes(command.name())) throw new Failure(EXIT.failed, loss);
      if (loss) printAside(say(loss));
    });
    await localise(program, words).parseAsync(words, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    else report(failureOf(error), words.includes('--json'));
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof Refusal) return new Failure(EXIT.failed, error.reason);
  const { code, path } = error as NodeJS.ErrnoException;
  if (code && path !== undefined) return new Failure(EXIT.failed, msg('cli.cannotUse', { path, code }));
  throw error;
}

function report({ exitCode, reason, details }: Failure, asJson: boolean): void {
  printAside([say(reason), ...details].join('\n  '));
  if (asJson) printJson({ ok: false, error: say(reason), details });
  process.exitCode = exitCode;
}
