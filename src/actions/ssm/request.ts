import { asText, type Json } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { envNameFault, notEc2Fault, scriptSizeFault, targetingProblem } from '../../definition/commands.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { scriptOf } from '../../definition/sources.ts';
import { fillPlaceholders, renderFields, renderValue, type Scope } from '../../expression/index.ts';
import { type Message, msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';

export type CommandStep = StepOf<'command' | 'script'>;

export type Selection = { ids: string[] } | { tags: [name: string, values: string[]][] };

export interface Script {
  /** `shell` is the instance's own: sh, or PowerShell on Windows. */
  language: 'shell' | StepOf<'script'>['language'];
  code: string;
  env: [name: string, value: string][];
}

export const MAX_INSTANCES = 100;

/** Like `renderSelection`, it does no I/O, and throws a `Refusal` or an `ExpressionError`. */
export function renderScript(step: CommandStep, scope: Scope): Script {
  const language = step.type === 'command' ? 'shell' : step.language;
  // A shell takes the CR of a Windows line ending for part of the command.
  const code = fillPlaceholders(scriptOf(step).replaceAll('\r\n', '\n'), scope.placeholders ?? {});
  const env = Object.entries(renderFields(step.env, scope)).map(([name, value]) =>
    variable(name, asText(value)),
  );
  const tooLarge = scriptSizeFault(code + env.flat().join(''));
  if (tooLarge) throw new Refusal('too_large', tooLarge);
  return { language, code, env };
}

function variable(name: string, value: string): [string, string] {
  const fault = envNameFault(name);
  if (fault) refuse(fault);
  if (value.includes('\0')) refuse(msg('ssm.nulInEnv', { name }));
  return [name, value];
}

export function renderSelection(step: CommandStep, scope: Scope): Selection {
  const problem = targetingProblem(step);
  if (problem) refuse(problem.message);
  const { instance, targets: { ids, tags = {} } = {} } = step;
  if (instance) return { ids: [instanceId(asText(renderValue(instance, scope)))] };
  if (ids) return { ids: instanceIds(renderValue(ids, scope)) };
  return {
    tags: Object.entries(renderFields(tags, scope)).map(([name, value]) => [name, tagValues(name, value)]),
  };
}

/** A list, or a text as a command prints it or a person types it. */
function instanceIds(rendered: Json): string[] {
  const written = textsOf(rendered).flatMap((text) => text.split(/[\s,]+/));
  const ids = [...new Set(written.filter(Boolean).map(instanceId))];
  if (ids.length === 0) refuse(msg('ssm.noMatch'));
  if (ids.length <= MAX_INSTANCES) return ids;
  throw new Refusal('too_large', msg('ssm.tooManyInstances', { size: ids.length, limit: MAX_INSTANCES }));
}

function instanceId(written: string): string {
  const id = written.trim();
  if (/^i-\w{1,17}$/.test(id)) return id;
  return refuse(notEc2Fault(id) ?? msg('ssm.notInstanceId', { instance: shorten(id, 100) }));
}

function tagValues(name: string, rendered: Json): string[] {
  const values = textsOf(rendered).map((value) => value.trim());
  return values.length > 0 && values.every(Boolean) ? values : refuse(msg('ssm.emptyTag', { name }));
}

function textsOf(value: Json): string[] {
  return Array.isArray(value) ? value.flatMap(textsOf) : [asText(value)];
}

function refuse(reason: Message): never {
  throw new Refusal('invalid', reason);
}
