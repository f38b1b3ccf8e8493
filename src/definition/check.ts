import type { Json } from '../core/json.ts';
import type { Problem } from '../core/refusal.ts';
import type { CheckContext } from './checks/rule.ts';
import { problemsOf, safeParse } from './problems.ts';
import { type Definition, definition } from './schema/definition.ts';
import { structureProblems } from './structure.ts';

export type { CheckContext };

export interface Checked {
  /** Only if there are no problems. */
  definition?: Definition;
  problems: Problem[];
  warnings: Problem[];
}

export function checkDefinition(value: Json, _context: CheckContext): Checked {
  const unsafe = structureProblems(value);
  if (unsafe.length > 0) return { problems: unsafe, warnings: [] };
  const parsed = safeParse(definition, value);
  if (!parsed.success) return { problems: problemsOf(parsed.error, value), warnings: [] };
  return { definition: parsed.data, problems: [], warnings: [] };
}
