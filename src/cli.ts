#!/usr/bin/env node
import { EXIT } from './commands/exit.ts';
import { main } from './commands/main.ts';
import { printAside, say } from './commands/output.ts';
import { msg } from './text/message.ts';

// Neither a reader that leaves early, such as `head`, nor a full disk may stop an `apply` halfway.
let outputFault: string | undefined;
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
  if (code !== 'EPIPE') outputFault = code;
});
process.stderr.on('error', () => {
  // There is nowhere left to say so.
});
process.on('exit', () => {
  if (!outputFault) return;
  printAside(say(msg('cli.cannotPrint', { code: outputFault })));
  process.exitCode ||= EXIT.failed;
});

await main(process.argv.slice(2), process.cwd());
