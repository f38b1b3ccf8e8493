import { own } from '../../core/json.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { shorten } from '../../text/shorten.ts';
import { charge, chargeText, checkSize, nested } from '../budget.ts';
import { ExpressionError, fail } from '../error.ts';
import { asText, defined, isList, isText, present, type Value } from '../python/values.ts';

export interface Arguments<Argument = Value> {
  positional: readonly Argument[];
  named: readonly (readonly [string, Argument])[];
}

/** A filter, test, method or function. */
export interface Builtin {
  /** Names after the subject; an optional one ends in `?`. Left out, any arguments are taken. */
  parameters?: readonly string[];
  takesUndefined: boolean;
  run(subject: Value, args: Arguments): Value;
}

export type Builtins = Readonly<Record<string, Builtin>>;

/** `define('old new count?', …)`. An optional argument that is left out takes the default of `run`. */
export function define(signature: string, run: (subject: Value, ...args: Value[]) => Value): Builtin {
  const parameters = signature.split(' ').filter(Boolean);
  return {
    parameters,
    takesUndefined: false,
    run: (subject, args) => run(subject, ...(inOrder(parameters, args) as Value[])),
  };
}

export function variadic(run: Builtin['run']): Builtin {
  return { takesUndefined: false, run };
}

export function takingUndefined(builtin: Builtin): Builtin {
  return { ...builtin, takesUndefined: true };
}

export function findBuiltin(builtins: Builtins, wanted: string, unknown: MessageKey): Builtin {
  const builtin = own(builtins, wanted);
  if (builtin) return builtin;
  const name = shorten(wanted, 60);
  throw new ExpressionError(withSuggestion(msg(unknown, { name }), name, Object.keys(builtins)));
}

export function checkArguments(name: string, { parameters }: Builtin, args: Arguments<unknown>): void {
  if (!parameters) return;
  const given = inOrder(parameters, args);
  const usesAll =
    given.filter((value) => value !== undefined).length === args.positional.length + args.named.length;
  if (usesAll && parameters.every((parameter, i) => parameter.endsWith('?') || given[i] !== undefined))
    return;
  badArguments(name, parameters.join(', '));
}

export function badArguments(name: string, parameters: string): never {
  return fail('expression.badArguments', { usage: `${name}(${parameters})` });
}

export function invoke(name: string, builtin: Builtin, subject: Value, args: Arguments): Value {
  charge(4 + args.positional.length + args.named.length);
  checkArguments(name, builtin, args);
  if (!builtin.takesUndefined) {
    present(subject);
    for (const value of args.positional) defined(value);
    for (const [, value] of args.named) defined(value);
  }
  if (isText(subject)) chargeText(sizeOf(subject));
  const result = nested(() => builtin.run(subject, args));
  // `default` and `get` may hand on a large value of the scope, so only what is made from a text is judged.
  if (isText(subject) && !builtin.takesUndefined) checkSize(sizeOf(result), sizeOf(subject));
  return result;
}

function sizeOf(value: Value): number {
  if (isText(value)) return asText(value).length;
  return isList(value) ? value.length : 0;
}

function inOrder<Argument>(
  parameters: readonly string[],
  { positional, named }: Arguments<Argument>,
): (Argument | undefined)[] {
  return parameters.map((parameter, i) =>
    i < positional.length ? positional[i] : named.find(([name]) => name === parameter.replace('?', ''))?.[1],
  );
}
