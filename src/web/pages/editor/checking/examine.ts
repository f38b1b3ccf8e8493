import { isJsonObject, type Json, mapValues } from '../../../../core/json.ts';
import { formatPath, type Problem, Refusal } from '../../../../core/refusal.ts';
import { checkDefinition } from '../../../../definition/check.ts';
import { builtInFields, namedFields } from '../../../../definition/outputs.ts';
import { calleesOf } from '../../../../definition/reach.ts';
import { readDocument } from '../../../../definition/read.ts';
import { salvageDefinition } from '../../../../definition/salvage.ts';
import type { ConnectionSummary } from '../../../../definition/schema/connection.ts';
import type { Definition } from '../../../../definition/schema/definition.ts';
import { placedSteps } from '../../../../definition/tree.ts';
import { type Locale, translate } from '../../../../text/translate.ts';
import type { Path } from '../document/path.ts';

/** A problem or a warning, in the person's language, whether the browser or the server found it. */
export interface Finding {
  path: string;
  message: string;
  line?: number;
  column?: number;
  isWarning?: boolean;
}

/** The names that expressions and jumps can use. */
export interface Outline {
  inputs: string[];
  steps: { name: string; type: string; path: Path; outputs: string[]; variables: string[] }[];
}

/** What is known of the project. The checks that need a part which hasn't loaded are left out. */
export interface Surroundings {
  slug?: string;
  connections?: Record<string, ConnectionSummary>;
  runbookSlugs?: string[];
  maxCommandTimeoutSeconds: number;
  /** As they were written, by slug. */
  callees: Record<string, Json>;
  locale: Locale;
}

export interface Report {
  findings: Finding[];
  /** Both are missing where the text can't be read. */
  outline?: Outline;
  /** The project's runbooks that this one reaches, as far as can be told from those that have loaded. */
  callees?: string[];
}

export function examine(text: string, surroundings: Surroundings): Report {
  const { slug, connections, runbookSlugs, maxCommandTimeoutSeconds, locale } = surroundings;
  const told = ({ path, message, line, column }: Problem): Finding => ({
    path: formatPath(path),
    message: translate(message, locale),
    line,
    column,
  });
  try {
    const { value, locate } = readDocument(text);
    const draft = salvageDefinition(value);
    const runbooks = mapValues(surroundings.callees, salvageDefinition);
    const callees = reachedFrom(draft, runbooks).filter((callee) => runbookSlugs?.includes(callee));
    const isLoaded = runbookSlugs && callees.every((callee) => Object.hasOwn(runbooks, callee));
    const { problems, warnings } = checkDefinition(value, {
      slug,
      connections,
      runbookSlugs,
      runbooks: isLoaded ? runbooks : undefined,
      maxCommandTimeoutSeconds,
    });
    const findings = [
      ...problems.map((problem) => told(locate(problem))),
      ...warnings.map((warning) => ({ ...told(locate(warning)), isWarning: true })),
    ];
    return isJsonObject(value) ? { findings, outline: outlineOf(draft), callees } : { findings };
  } catch (error) {
    if (error instanceof Refusal) return { findings: error.problems.map(told) };
    throw error;
  }
}

function reachedFrom(draft: Definition, runbooks: Record<string, Definition>): string[] {
  const reached = new Set(calleesOf(draft));
  const loaded = new Map(Object.entries(runbooks));
  for (const slug of reached) {
    const callee = loaded.get(slug);
    for (const next of callee ? calleesOf(callee) : []) reached.add(next);
  }
  return [...reached];
}

function outlineOf(definition: Definition): Outline {
  return {
    inputs: Object.keys(definition.inputs),
    steps: placedSteps(definition).map(({ step, path }) => ({
      name: step.name,
      type: step.type,
      path,
      outputs: [...namedFields(step), ...builtInFields(step)],
      variables: step.type === 'set' ? Object.keys(step.vars) : [],
    })),
  };
}
