import { z } from 'zod';
import { asText, isJsonObject, type JsonObject } from '../core/json.ts';
import type { Step, StepType } from '../definition/schema/steps.ts';
import { type Message, msg } from '../text/message.ts';

type Shapes = Record<string, [schema: z.ZodType, example: string]>;

const OF_COMMANDS: Shapes = {
  exit_code: [z.int(), '1'],
  results: [z.array(z.looseObject({ exit_code: z.int().optional() })).min(1), '[{ exit_code: 1 }]'],
};
const OF_HTTP: Shapes = {
  status_code: [z.int().min(200).max(599), '503'],
  headers: [z.custom(isJsonObject), '{ retry-after: 5 }'],
};

/** For each type of step that can be mocked, the fields that decide how it ends. */
const SHAPES: Partial<Record<StepType, Shapes>> = {
  command: OF_COMMANDS,
  script: OF_COMMANDS,
  http: OF_HTTP,
  wait_until: OF_HTTP,
  approval: { decision: [z.enum(['approved', 'rejected', 'expired']), 'approved | rejected | expired'] },
  aws: {},
  ask: {},
  call: {},
};

export function mockFault({ name: step, type }: Step, mock: JsonObject): Message | undefined {
  const shapes = SHAPES[type];
  if (!shapes) return msg('simulation.cannotBeMocked', { step, type });
  for (const [field, [schema, example]] of Object.entries(shapes)) {
    if (field in mock && !schema.safeParse(mock[field]).success)
      return msg('simulation.badMock', { step, field, example });
  }
  return undefined;
}

export function canBeMocked({ type }: Step): boolean {
  return type in SHAPES;
}

/** The error that `{ fail: "why" }` stands for. */
export function mockedFailure({ fail }: JsonObject): Message | undefined {
  return fail === undefined ? undefined : msg('simulation.mockedFailure', { why: asText(fail) });
}
