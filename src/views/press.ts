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
  }),
  /** Opens the form of a rejection with a comment, or of an `ask` step's fields. */
  z.object({ do: z.enum(['explain', 'fill_in']), ...onStep }),
  z.object({ do: z.enum(['logs', 'status']), run: id, step: id.optional() }),
]);

export type Press = z.output<typeof press>;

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
