import { asText, type Json } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { envNameFault } from '../../definition/env-names.ts';
import { LIMITS } from '../../definition/limits.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { fillPlaceholders, renderValue, type Scope } from '../../expression/index.ts';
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

/** Renders and checks what a step would run and where, with no I/O. Throws a `Refusal` or an `ExpressionError`. */
export function renderCommandRequest(
  step: CommandStep,
  scope: Scope,
): { selection: Selection; script: Script } {
  return { selection: renderSelection(step, scope), script: renderScript(step, scope) };
}

function renderScript(step: CommandStep, scope: Scope): Script {
  const [language, written] =
    step.type === 'command' ? (['shell', step.run] as const) : [step.language, step.code];
  // A shell takes the CR of a Windows line ending for part of the command.
  const code = fillPlaceholders(written.replaceAll('\r\n', '\n'), scope.placeholders ?? {});
  const env = Object.entries(step.env).map(([name, value]) =>
    variable(name, asText(renderValue(value, scope))),
  );
  const size = Buffer.byteLength(code + env.flat().join(''));
  if (size > LIMITS.scriptBytes) {
    throw new Refusal('too_large', msg('ssm.scriptTooLarge', { size, limit: LIMITS.scriptBytes }));
  }
  return { language, code, env };
}

function variable(name: string, value: string): [string, string] {
  const fault = envNameFault(name);
  if (fault) refuse(fault);
  if (value.includes('\0')) refuse(msg('ssm.nulInEnv', { name }));
  return [name, value];
}

function renderSelection({ instance, targets }: CommandStep, scope: Scope): Selection {
  const ids = targets?.ids;
  const tags = Object.entries(targets?.tags ?? {});
  // No filter at all would match every instance in the region.
  if ([instance, ids, tags[0]].filter(Boolean).length !== 1) refuse(msg('ssm.oneTarget'));
  if (instance) return { ids: [instanceId(asText(renderValue(instance, scope)))] };
  if (ids) return { ids: instanceIds(renderValue(ids, scope)) };
  return { tags: tags.map(([name, value]) => [name, tagValues(name, renderValue(value, scope))]) };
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
  const instance = shorten(id, 100);
  return refuse(msg(/^(mi-|ecs:)/.test(id) ? 'ssm.notEc2' : 'ssm.notInstanceId', { instance }));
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
