import { Command } from 'commander';
import about from '../../package.json' with { type: 'json' };
import { type MessageKey, msg } from '../text/message.ts';
import type { ExitCode } from './exit.ts';
import { print, say } from './output.ts';

const text = (key: MessageKey): string => say(msg(key));

/** Each command loads what it needs, so that none pays for the server's modules. */
export function createProgram(): Command {
  const program = new Command('runbook')
    .description(text('cli.program'))
    .version(about.version, '--version', text('cli.version'));
  command(program, 'serve', 'cli.serve').action(async () => (await import('./serve.ts')).serve());
  addFileCommands(program);
  addServerCommands(program);
  addOperatorCommands(program);
  return program;
}

function addFileCommands(program: Command): void {
  reporting(program, 'validate', 'cli.validate')
    .argument('<file...>', text('cli.paths'))
    .option('--strict', text('cli.strict'))
    .action(async (paths, options) => exitWith((await import('./validate.ts')).validate(paths, options)));
  reporting(program, 'test', 'cli.test')
    .argument('<file...>', text('cli.paths'))
    .action(async (paths, options) => exitWith((await import('./test.ts')).test(paths, options)));
}

function addServerCommands(program: Command): void {
  const remote = (name: string, description: MessageKey): Command =>
    reporting(program, name, description).option('--project <name>', text('cli.tokenProject'));
  remote('apply', 'cli.apply')
    .argument('<dir...>', text('cli.paths'))
    .option('--dry-run', text('cli.dryRun'))
    .option('--draft', text('cli.draft'))
    .option('--activate', text('cli.activate'))
    .action(async (paths, options) => exitWith((await import('./apply/index.ts')).apply(paths, options)));
  remote('export', 'cli.export')
    .argument('<dir>', text('cli.folder'))
    .action(async (folder, options) => exitWith((await import('./export.ts')).exportTo(folder, options)));
  remote('run', 'cli.run')
    .argument('<runbook>', text('cli.slug'))
    .argument('[name=value...]', text('cli.inputs'))
    .option('--live', text('cli.live'))
    .option('--test', text('cli.testRun'))
    .option('--key <text>', text('cli.key'))
    .option('--through-pauses', text('cli.throughPauses'))
    .action(async (slug, inputs, options) =>
      exitWith((await import('./run/index.ts')).run(slug, inputs, options)),
    );
}

function addOperatorCommands(program: Command): void {
  for (const [name, issue] of [
    ['login', 'signInLink'],
    ['token', 'token'],
  ] as const) {
    command(program, name, `cli.${name}`)
      .argument('<email>', text('cli.email'))
      .option('--project <name>', text('cli.project'), 'default')
      .action(async (email: string, { project }: { project: string }) => {
        const { asOperator } = await import('./operator.ts');
        print(await asOperator((operator) => operator[issue](email, project)));
      });
  }
  command(program, 'rotate-key', 'cli.rotateKey').action(async () =>
    (await import('./rotate-key.ts')).rotateKey(),
  );
  command(program, 'after-restore', 'cli.afterRestore')
    .option('--moved', text('cli.movedOption'))
    .option('--force', text('cli.forceOption'))
    .action(async (options) => (await import('./after-restore.ts')).afterRestore(options));
  reporting(program, 'doctor', 'cli.doctor').action(async (options) =>
    exitWith((await import('./doctor/index.ts')).doctor(options)),
  );
  const manifest = command(program, 'manifest', 'cli.manifest');
  command(manifest, 'slack', 'cli.slackManifest')
    .option('--http', text('cli.http'))
    .action(async (options) => (await import('./manifest.ts')).printSlackManifest(options));
  command(manifest, 'teams', 'cli.teamsManifest')
    .option('--out <file>', text('cli.out'), 'runbook-teams.zip')
    .action(async (options) => (await import('./manifest.ts')).writeTeamsPackage(options));
}

function command(parent: Command, name: string, description: MessageKey): Command {
  return parent.command(name).description(text(description));
}

function reporting(parent: Command, name: string, description: MessageKey): Command {
  return command(parent, name, description).option('--json', text('cli.json'));
}

async function exitWith(code: Promise<ExitCode>): Promise<void> {
  process.exitCode = await code;
}
