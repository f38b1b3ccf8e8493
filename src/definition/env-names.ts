import { type Message, msg } from '../text/message.ts';
import { quoted } from './listed.ts';
import { VALUE_NAME } from './schema/values.ts';

/** Whoever chooses the value of one of these chooses what code runs. Windows ignores their letter case. */
const START_UP = [
  /^(LD_|DYLD_|BASH_|COR_|CORECLR_)/i,
  /^(PATH|PATHEXT|COMSPEC|IFS|ENV|CDPATH|GLOBIGNORE|SHELLOPTS|BASHOPTS|PS[0-4]|PROMPT_COMMAND|ZDOTDIR)$/i,
  /^(GCONV_PATH|GLIBC_TUNABLES|LOCPATH|NLSPATH|PSMODULEPATH|DOTNET_STARTUP_HOOKS)$/i,
  /^PYTHON(PATH|HOME|STARTUP|INSPECT|USERBASE|WARNINGS|BREAKPOINT)$/i,
  /^(RUBYOPT|RUBYLIB|GEM_HOME|GEM_PATH|PERL5OPT|PERL5LIB|PERLLIB|NODE_OPTIONS|NODE_PATH|JAVA_TOOL_OPTIONS)$/i,
];

export function envNameFault(name: string): Message | undefined {
  if (!VALUE_NAME.test(name)) return msg('definition.badEnvName', { name: quoted(name) });
  return START_UP.some((pattern) => pattern.test(name))
    ? msg('definition.reservedEnvName', { name })
    : undefined;
}
