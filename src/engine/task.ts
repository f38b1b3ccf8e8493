import type { Json, JsonObject } from '../core/json.ts';
import type { ActionStep } from '../definition/schema/steps.ts';
import type { Scope } from '../expression/index.ts';
import type { Message } from '../text/message.ts';

/** What the engine asks of the outside world: one request of one step. */
export interface Task<Step extends ActionStep = ActionStep> {
  step: Step;
  scope: Scope;
  /** Unique to this attempt, and the same after a crash. At most 80 ASCII characters. */
  key: string;
  sentAt: number;
  /** A test run: render and check everything, change nothing, and answer `rehearsed`. */
  rehearsal: boolean;
  isPoll: boolean;
  /** Another process began this task and died. A command is then found again, never sent again. */
  resumed: boolean;
  /** What the action last asked to have kept. */
  receipt?: Json;
  /** The output of the failed attempt that this one retries. */
  previousOutput?: JsonObject;
}

export type Outcome =
  | { kind: 'completed'; output: JsonObject }
  | { kind: 'rehearsed' }
  | {
      kind: 'failed';
      error: Message;
      output?: JsonObject;
      /** Trying again can't help, or would repeat what has worked: no automatic retry, no further poll. */
      permanent?: boolean;
      undefinedPath?: readonly string[];
    }
  /** It may or may not have taken effect, and is not safe to repeat. A person decides. */
  | { kind: 'unknown'; error: Message; output?: JsonObject }
  /** A rehearsal found that the instance can't be reached. */
  | { kind: 'unreachable'; error: Message }
  /** Ended because it was told to stop. Only a fleet has an output, which says how far it got. */
  | { kind: 'stopped'; mayBeRunning: boolean; output?: JsonObject };
