import type { Problem } from '../../core/refusal.ts';
import type { ConnectionSummary } from '../schema/connection.ts';
import type { Definitions } from '../schema/definition.ts';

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
