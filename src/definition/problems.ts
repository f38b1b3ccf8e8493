import { z } from 'zod';
import { isJsonObject } from '../core/json.ts';
import { type Problem, Refusal } from '../core/refusal.ts';
import { type Message, msg } from '../text/message.ts';
import { notOneOf, tooBig, tooSmall, wrongType } from './complaints.ts';
import { joined, listed, quoted, withHint } from './listed.ts';
import { misplacedField, misplacedType } from './misplaced.ts';
import { PATTERN_TEXTS } from './schema/values.ts';
import { structureProblems } from './structure.ts';
import { valueAt } from './value-at.ts';

type Issue = z.core.$ZodIssue;
type Path = Problem['path'];

/** zod's finished issue names the unknown keys but not the known ones, so those are noted while parsing. */
const knownFields = new WeakMap<readonly string[], string[]>();

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const unsafe = structureProblems(value);
  if (unsafe.length > 0) throw invalid(unsafe);
  const parsed = safeParse(schema, value);
  if (!parsed.success) throw invalid(problemsOf(parsed.error, value));
  return parsed.data;
}

/** Like the schema's own `safeParse`, but lets `problemsOf` suggest the field that was meant. */
export function safeParse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): z.ZodSafeParseResult<z.output<Schema>> {
  return schema.safeParse(value, {
    error: (issue) => {
      if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
        knownFields.set(issue.keys, Object.keys(issue.inst.shape));
      }
      return undefined;
    },
  });
}

export function problemsOf(error: z.ZodError, input: unknown): Problem[] {
  const problems = error.issues.flatMap((issue) => explain(issue, [], input));
  // zod measures a value of the wrong type all the same; only the first complaint about a place is kept.
  return problems.filter(
    ({ path }, index) => index === 0 || String(path) !== String(problems[index - 1]?.path),
  );
}

export function invalid(problems: readonly Problem[]): Refusal {
  return new Refusal('invalid', msg('definition.invalid', { count: problems.length }), listed(problems));
}

function explain(issue: Issue, base: Path, input: unknown): Problem[] {
  const path = [...base, ...issue.path.map((part) => (typeof part === 'number' ? part : String(part)))];
  const value = valueAt(input, path);
  if (issue.code === 'unrecognized_keys') {
    const known = knownFields.get(issue.keys) ?? [];
    return issue.keys.map((key) => ({ path: [...path, key], message: unknownField(key, known, value) }));
  }
  if (issue.code === 'invalid_key') {
    return issue.issues.map((inner) => ({ path, message: messageOf(inner, path.at(-1)) }));
  }
  if (value === undefined && issue.code !== 'custom' && isJsonObject(valueAt(input, path.slice(0, -1)))) {
    return [{ path, message: msg('definition.required', { field: String(path.at(-1)) }) }];
  }
  if (issue.code === 'invalid_union') return explainUnion(issue, path, input);
  return [{ path, message: messageOf(issue, value) }];
}

function explainUnion(issue: z.core.$ZodIssueInvalidUnion, path: Path, input: unknown): Problem[] {
  const value = valueAt(input, path);
  if ('options' in issue && issue.options) {
    const allowed = issue.options.map(String);
    return [{ path, message: misplacedType(value, allowed) ?? notOneOf(value, allowed) }];
  }
  const [best] = issue.errors
    .filter((issues) => expectedTypes(issues).length === 0)
    .toSorted((a, b) => misfit(a, value) - misfit(b, value));
  if (best) return best.flatMap((inner) => explain(inner, path, input));
  const expected = issue.errors.flatMap(expectedTypes);
  return [{ path, message: expected.length > 0 ? wrongType(expected, value) : messageOf(issue, value) }];
}

/** The types that a union's member wanted, if the value's type is why it failed. */
function expectedTypes([issue]: readonly Issue[]): string[] {
  if (!issue || issue.path.length > 0) return [];
  if (issue.code === 'invalid_type') return [issue.expected];
  if (issue.code !== 'invalid_union') return [];
  const members = issue.errors.map(expectedTypes);
  return members.every((types) => types.length > 0) ? members.flat() : [];
}

/** A list of words is the worst fit for a map or a list; otherwise, the fewer issues the better. */
function misfit(issues: readonly Issue[], value: unknown): number {
  const wantsWord = issues.some(({ code, path }) => code === 'invalid_value' && path.length === 0);
  return wantsWord && typeof value === 'object' ? Number.MAX_SAFE_INTEGER : issues.length;
}

function messageOf(issue: Issue, value: unknown): Message {
  switch (issue.code) {
    case 'invalid_type':
      return wrongType([issue.expected], value);
    case 'invalid_value':
      return notOneOf(value, issue.values);
    case 'too_big':
      return issue.inclusive === false
        ? msg('definition.numberNotBelow', { size: Number(value), limit: Number(issue.maximum) })
        : tooBig(measured(value, issue.origin), Number(issue.maximum));
    case 'too_small':
      return issue.inclusive === false
        ? msg('definition.numberNotAbove', { size: Number(value), limit: Number(issue.minimum) })
        : tooSmall(measured(value, issue.origin), Number(issue.minimum));
    case 'invalid_format':
      return wrongFormat(issue, value);
    default:
      return (
        (issue.code === 'custom' ? issue.params?.message : undefined) ??
        msg('definition.notValid', { detail: issue.message })
      );
  }
}

/** A schema may have read text as a number, as for a query string. */
function measured(value: unknown, origin: string): unknown {
  return origin === 'number' || origin === 'int' ? Number(value) : value;
}

function wrongFormat({ format, pattern }: z.core.$ZodIssueInvalidStringFormat, value: unknown): Message {
  const named = PATTERN_TEXTS.get(pattern);
  if (named) return msg(named, { written: quoted(value) });
  if (format === 'email') return msg('definition.notEmail', { written: quoted(value) });
  if (format === 'url') return msg('definition.notUrl');
  return msg('definition.wrongFormat', { format: format === 'regex' && pattern ? pattern : format });
}

function unknownField(field: string, known: readonly string[], holder: unknown): Message {
  const problem = msg('definition.unknownField', { field: quoted(field) });
  return (
    misplacedField(field, known, holder) ??
    withHint(problem, field, known, msg('definition.knownFields', { fields: joined(known) }))
  );
}
