import type { Request } from 'express';
import type { z } from 'zod';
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
  const problems = given
    .filter(([name]) => !known.includes(name))
    .map(([name]) => {
      const problem = msg('api.unknownParameter', { name: quoted(name) });
      const fallback = msg('api.knownParameters', { names: joined(known) });
      return { path: [name], message: withHint(problem, name, known, fallback) };
    });
  if (problems.length > 0) throw invalid(problems);
  return schema && parseOrRefuse(schema, Object.fromEntries(given));
}
