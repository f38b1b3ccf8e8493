import type { Problem } from '../core/refusal.ts';
import { type Message, msg } from '../text/message.ts';
import { LIMITS } from './limits.ts';
import { quoted } from './listed.ts';
import type { StepOf } from './schema/steps.ts';
import { VALUE_NAME } from './schema/values.ts';
import { bytesOf } from './size.ts';

// The rules of `command` and `script` steps, for what is written when saving and what is rendered when running.

const NOT_EC2 = /^(mi-|ecs:|arn:[\w-]+:ecs:)/;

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

export function notEc2Fault(id: string): Message | undefined {
  return NOT_EC2.test(id) ? msg('definition.notEc2', { written: quoted(id) }) : undefined;
}

/** `text` is the script, with as much of its `env` as is known. */
export function scriptSizeFault(text: string): Message | undefined {
  const [size, limit] = [bytesOf(text), LIMITS.scriptBytes];
  return size > limit ? msg('definition.scriptTooLarge', { size, limit }) : undefined;
}

/** A step names its instances in exactly one way. No tags at all would match every instance. */
export function targetingProblem({ instance, targets }: StepOf<'command' | 'script'>): Problem | undefined {
  if ((instance === undefined) === (targets === undefined))
    return {
      path: ['instance'],
      message: msg('definition.exactlyOne', { first: 'instance', second: 'targets' }),
    };
  if (targets && (targets.ids === undefined) === (targets.tags === undefined))
    return { path: ['targets'], message: msg('definition.exactlyOne', { first: 'ids', second: 'tags' }) };
  if (targets?.tags && Object.keys(targets.tags).length === 0)
    return { path: ['targets', 'tags'], message: msg('definition.empty') };
  return undefined;
}
