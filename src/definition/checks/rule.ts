import type { Problem } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { quoted } from '../listed.ts';
import type { ConnectionSummary } from '../schema/connection.ts';
import type { Definition, Definitions } from '../schema/definition.ts';
import type { StepOf, StepType } from '../schema/steps.ts';
import type { PlacedStep } from '../tree.ts';

/** Without `connections` or `runbooks`, as when offline, the checks that need them are left out. */
export interface CheckContext {
  /** The slug that the definition is saved under. */
  slug?: string;
  connections?: Readonly<Record<string, ConnectionSummary>>;
  /** The project's other runbooks: at least all that this one can reach. */
  runbooks?: Definitions;
  /** For suggestions. */
  runbookSlugs?: readonly string[];
  maxCommandTimeoutSeconds: number;
}

export type Path = Problem['path'];

export interface Subject {
  definition: Definition;
  context: CheckContext;
  places: readonly PlacedStep[];
  /** Of two steps with one name, the first. */
  byName: ReadonlyMap<string, PlacedStep>;
  /** Whether the schema refused something at or under this path, so that what is there may be incomplete. */
  isDamaged(path: Path): boolean;
}

export interface Finding extends Problem {
  isWarning?: boolean;
}

export type Findings = Iterable<Finding>;
export type Rule = (subject: Subject) => Findings;
export type Placed<Type extends StepType> = PlacedStep & { step: StepOf<Type> };

export function problem(path: Path, message: Message): Finding {
  return { path, message };
}

export function problemIf(path: Path, fault: Message | undefined): Finding[] {
  return fault ? [problem(path, fault)] : [];
}

export function warning(path: Path, message: Message): Finding {
  return { path, message, isWarning: true };
}

/** Findings whose paths start at `base`, with their whole paths. */
export function* under(base: Path, findings: Findings): Findings {
  for (const finding of findings) yield { ...finding, path: [...base, ...finding.path] };
}

export function ofType<Type extends StepType>({ places }: Subject, ...types: Type[]): Placed<Type>[] {
  return places.filter((placed): placed is Placed<Type> => types.some((type) => type === placed.step.type));
}

export function unknownStep(name: string, candidates: Iterable<string>): Message {
  return withSuggestion(msg('definition.unknownStep', { name: quoted(name) }), name, candidates);
}
