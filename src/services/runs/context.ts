import { Refusal } from '../../core/refusal.ts';
import { quoted } from '../../definition/listed.ts';
import type { RunFamily } from '../../engine/family.ts';
import type { Runner } from '../../runner/index.ts';
import type { RunStore } from '../../store/run-store.ts';
import { msg } from '../../text/message.ts';
import type { Caller, Context } from '../context.ts';

export interface RunContext extends Context {
  runner: Runner;
  runStore: RunStore;
}

/** A run's id, or its number: `42`, `"42"` or `"#42"`. */
export type RunRef = string | number;

/** A run of another project is as absent as one that never was. */
export async function findRun(
  { runStore, runList }: RunContext,
  { project }: Caller,
  ref: RunRef,
): Promise<RunFamily> {
  const number = /^#?(\d{1,15})$/.exec(String(ref))?.[1];
  const id = number ? await runList.idOfNumber(project, Number(number)) : String(ref);
  const family = id === undefined ? undefined : await runStore.reader.readFamily(id);
  if (family?.run.header.project === project) return family;
  throw new Refusal('not_found', msg('services.noSuchRun', { run: number ? `#${number}` : quoted(ref) }));
}
