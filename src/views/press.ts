import { z } from 'zod';
import { ACTIONS } from '../engine/step-state.ts';

const id = z.string().max(200);
const onStep = { run: id, step: id, attempt: z.int() };

/** What a button asks for. It comes back from a client, so it names things and grants nothing. */
const press = z.discriminatedUnion('do', [
  z.object({
    do: z.literal('act'),
    action: z.enum(ACTIONS),
    run: id,
    step: id.optional(),
    attempt: z.int().optional(),
    abandon: z.boolean().optional(),
    /** The note that holds a comment typed before this confirmation. */
    note: id.optional(),
    /** It is on a private card, which no publisher updates, so the reply must say what happened. */
    private: z.boolean().optional(),
  }),
  /** Opens the form of a rejection with a comment, or of an `ask` step's fields. */
  z.object({ do: z.enum(['explain', 'fill_in']), ...onStep }),
  z.object({ do: z.enum(['logs', 'status']), run: id, step: id.optional() }),
  /** Submits one of those forms. */
  z.object({ do: z.enum(['explained', 'filled_in']), ...onStep }),
  /** The picker's choice. */
  z.object({ do: z.literal('pick') }),
  /** `prepare` is as typing `run`; `review` submits the form of its inputs. */
  z.object({ do: z.enum(['prepare', 'review']), project: id, runbook: id }),
  z.object({ do: z.literal('change_inputs'), draft: id }),
  z.object({ do: z.literal('start'), draft: id, mode: z.enum(['live', 'test']) }),
  z.object({ do: z.literal('dismiss') }),
  z.object({ do: z.literal('proposal'), id, answer: z.enum(['live', 'test', 'dismiss']) }),
]);

export type Press = z.output<typeof press>;
export type PressOf<Kind extends Press['do']> = Omit<Press & { do: Kind }, 'do'>;

export function encodePress(value: Press): string {
  return JSON.stringify(value);
}

export function decodePress(text: string): Press | undefined {
  try {
    return press.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
