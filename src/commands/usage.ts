import type { Command, CommanderError } from 'commander';
import { own } from '../core/json.ts';
import { quoted, withHint } from '../definition/listed.ts';
import { type Message, type MessageKey, msg } from '../text/message.ts';
import { EXIT, Failure } from './exit.ts';
import { say } from './output.ts';

const HEADINGS: Record<string, MessageKey> = {
  'Usage:': 'cli.headingUsage',
  'Arguments:': 'cli.headingArguments',
  'Options:': 'cli.headingOptions',
  'Commands:': 'cli.headingCommands',
};

/** Puts our texts in place of Commander's own, which are English only, in this command and all under it. */
export function localise(command: Command, words: readonly string[]): Command {
  if (command.commands.length > 0) command.helpCommand('help [command]', say(msg('cli.helpCommand')));
  for (const each of command.commands) localise(each, words);
  return command
    .helpOption('-h, --help', say(msg('cli.help')))
    .configureHelp({
      styleTitle(title) {
        const key = own(HEADINGS, title);
        return key ? say(msg(key)) : title;
      },
      optionDescription: ({ description, defaultValue: value }) =>
        value === undefined ? description : say(msg('cli.withDefault', { description, value })),
    })
    .configureOutput({ outputError() {} })
    .exitOverride((error) => {
      const mistake = mistakeIn(command, words, error);
      throw mistake ? new Failure(EXIT.usage, mistake) : error;
    });
}

/** Nothing, where Commander has printed the help or the version. */
function mistakeIn(
  command: Command,
  words: readonly string[],
  { code }: CommanderError,
): Message | undefined {
  const { args, registeredArguments } = command;
  const help = command.createHelp();
  const usage = help.commandUsage(command);
  switch (code) {
    case 'commander.unknownCommand': {
      const [typed = ''] = args;
      const names = command.commands.map((each) => each.name());
      const problem = msg('cli.unknownCommand', { name: quoted(typed) });
      return withHint(problem, typed, names, msg('cli.knownCommands', { names }));
    }
    case 'commander.unknownOption': {
      // What follows an `=` may be a secret.
      const [typed = ''] = args.find((word) => /^-./.test(word))?.split('=') ?? [];
      const names = help.visibleOptions(command).flatMap(({ long }) => long ?? []);
      const problem = msg('cli.unknownOption', { name: quoted(typed) });
      return withHint(problem, typed, names, msg('cli.knownOptions', { names }));
    }
    case 'commander.missingArgument':
      return msg('cli.missingArgument', { name: registeredArguments[args.length]?.name() ?? '', usage });
    case 'commander.excessArguments':
      return msg('cli.excessArgument', { written: quoted(args[registeredArguments.length]), usage });
    case 'commander.optionMissingArgument':
      // Any word after it would have been taken for its value.
      return msg('cli.optionNeedsValue', { name: quoted(words.at(-1)) });
    default:
      return undefined;
  }
}
