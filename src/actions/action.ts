import type { Json } from '../core/json.ts';
import type { AwsConnection, Connection, HttpConnection } from '../definition/schema/connection.ts';
import type { ActionStep, StepOf } from '../definition/schema/steps.ts';
import type { Outcome, Task } from '../engine/task.ts';

/** The reason for an abort that leaves the work running, for another process to find. */
export const HANDOVER = 'handover';

export interface ActionContext<Kind extends Connection | undefined> {
  connection: Kind;
  /** Fires on a cancel, perhaps before a resumed task begins; or with `HANDOVER`. */
  signal: AbortSignal;
  /** Stores a receipt durably. Rejects if this process no longer owns the task: send nothing more then. */
  keep(receipt: Json): Promise<void>;
}

/**
 * Does one task. It may throw a `Refusal` or an `ExpressionError` as long as nothing has been sent;
 * the step then fails for good. It keeps to the step's `timeout` by itself.
 */
export type Action<Step extends ActionStep, Kind extends Connection | undefined> = (
  task: Task<Step>,
  context: ActionContext<Kind>,
) => Promise<Outcome>;

export interface Actions {
  http: Action<StepOf<'http'>, HttpConnection | undefined>;
  ssm: Action<StepOf<'command' | 'script'>, AwsConnection>;
  aws: Action<StepOf<'aws'>, AwsConnection>;
}
