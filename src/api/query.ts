import type { Request } from 'express';
import { z } from 'zod';
import type { Problem } from '../core/refusal.ts';
import { joined, quoted, withHint } from '../definition/listed.ts';
import { invalid, parseOrRefuse } from '../definition/problems.ts';
import { msg } from '../text/message.ts';

/** What general clients add to any call: a cache-buster, and paging, which a list that comes whole can do without. */
const HARMLESS = ['_', 'limit', 'cursor'];

/** Refuses a parameter that it doesn't know: ignored, `?state=paused` or `?dry_run=true` would do more than was asked. */
export function parseQuery(schema: z.ZodObject | undefined, request: Request): unknown {
  const known = Object.keys(schema?.shape ?? {});
  // `?runbook=&status=` asks for no filter.
  const given = Object.entries(request.query).filter(([name, value]) =>
    known.includes(name) ? value !== '' : !HARMLESS.includes(name),
  );
  const problems = given.flatMap(([name]) => (known.includes(name) ? [] : unknownParameter(name, known)));
  if (problems.length > 0) throw invalid(problems);
  const values = given.map(([name, value]) => [name, isList(schema?.shape[name]) ? itemsOf(value) : value]);
  return schema && parseOrRefuse(schema, Object.fromEntries(values));
}

function unknownParameter(name: string, known: string[]): Problem {
  if (known.length === 0) return { path: [name], message: msg('api.noParameters', { name: quoted(name) }) };
  const problem = msg('api.unknownParameter', { name: quoted(name) });
  const fallback = msg('api.knownParameters', { names: joined(known) });
  return { path: [name], message: withHint(problem, name, known, fallback) };
}

function isList(field: unknown): boolean {
  return field instanceof z.ZodOptional && field.unwrap() instanceof z.ZodArray;
}

/** Written with commas, or by repeating the parameter. */
function itemsOf(value: unknown): string[] {
  return String(value).match(/[^\s,]+/g) ?? [];
}
