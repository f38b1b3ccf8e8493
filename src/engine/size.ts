import type { Json } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { LIMITS } from '../definition/limits.ts';
import { bytesOf } from '../definition/size.ts';
import { type Message, msg } from '../text/message.ts';
import type { RunState } from './run-state.ts';
import type { Turn } from './turn.ts';

const sizes = new WeakMap<object, number>();

export function sizeOf(value: Json | undefined): number {
  if (value === undefined) return 0;
  if (typeof value !== 'object' || value === null) return bytesOf(JSON.stringify(value));
  let size = sizes.get(value);
  if (size === undefined) {
    size = bytesOf(JSON.stringify(value));
    sizes.set(value, size);
  }
  return size;
}

/** Counts a value towards the turn and the run, or says why it doesn't fit. `replaces` is in bytes. */
export function admit(turn: Turn, value: Json | undefined, replaces = 0): Message | undefined {
  if (value === undefined) return undefined;
  const size = sizeOf(value);
  if (size > LIMITS.valueBytes) return msg('engine.valueTooLarge', { size, limit: LIMITS.valueBytes });
  const total = liveSize(turn.run) - replaces + size;
  if (total > LIMITS.liveBytes) return msg('engine.runTooLarge', { size: total, limit: LIMITS.liveBytes });
  turn.bytes += size;
  return undefined;
}

/** Counts towards the turn what goes into its entry but is no output or variable. */
export function charge(turn: Turn, value: object | string): void {
  turn.bytes += bytesOf(JSON.stringify(value));
}

export function admitOrRefuse(turn: Turn, value: Json, replaces = 0): void {
  const problem = admit(turn, value, replaces);
  if (problem) throw new Refusal('too_large', problem);
}

export function liveSize(run: RunState): number {
  let size = sizeOf(run.ctx);
  for (const { output } of run.steps.values()) size += sizeOf(output);
  return size;
}
