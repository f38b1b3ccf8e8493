import { z } from 'zod';
import type { JsonObject } from '../../core/json.ts';
import { inert, withoutLayout } from './literal.ts';
import type { AdaptiveOptions } from './options.ts';

/** Hosts merge inputs into a button's data, so the prefix keeps a field named `press` from replacing ours. */
export const FIELD_PREFIX = 'field:';

export interface Submission {
  press: string;
  /** Hosts may leave out the fields that are empty. */
  values: Record<string, string>;
  /** As it was given in the options. It has been through a client, so it proves nothing by itself. */
  origin?: string;
}

const submitted = z
  .object({ press: z.string().max(1000), origin: z.string().optional(), picker: z.string().optional() })
  .catchall(z.unknown());

/** `picker` is the id of the input whose value is the press's `choice`. */
export function execute(
  label: string,
  data: { press: string; picker?: string },
  { teams }: AdaptiveOptions,
): JsonObject {
  const origin = teams?.origin;
  return {
    type: 'Action.Execute',
    title: inert(label),
    verb: 'press',
    data: origin ? { ...data, origin } : data,
  };
}

/** Reads the `data` of an Action.Execute. Undefined if no card of ours could have sent it. */
export function readSubmission(data: unknown): Submission | undefined {
  const parsed = submitted.safeParse(data);
  if (!parsed.success) return undefined;
  const { press, origin, picker, ...inputs } = parsed.data;
  const values = Object.entries(inputs).flatMap(([id, value]) => {
    if (typeof value !== 'string' && typeof value !== 'number') return [];
    if (id === picker) return [['choice', String(value)]];
    return id.startsWith(FIELD_PREFIX) ? [[id.slice(FIELD_PREFIX.length), withoutLayout(String(value))]] : [];
  });
  return { press, values: Object.fromEntries(values), ...(origin !== undefined && { origin }) };
}
