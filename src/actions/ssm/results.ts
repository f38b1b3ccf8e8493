import { isJsonObject, type JsonObject } from '../../core/json.ts';
import { LIMITS } from '../../definition/limits.ts';
import { sizeOf } from '../../engine/size.ts';
import type { Outcome } from '../../engine/task.ts';
import { type Message, msg } from '../../text/message.ts';
import { keepEnd } from '../../text/shorten.ts';
import type { Progress } from './fleet.ts';
import type { Host } from './hosts.ts';
import { NOTHING_PRINTED, type Verdict } from './verdict.ts';

/** Leaves room for the fields that the engine adds to an output. */
const RESULTS_BYTES = LIMITS.valueBytes - 16 * 1024;
const NAMED_HOSTS = 10;

export function resultsIn(output: JsonObject | undefined): JsonObject[] {
  return Array.isArray(output?.results) ? output.results.filter(isJsonObject) : [];
}

/** The outcome of a step with `targets`. `earlier` holds the results of the attempt that this one retries. */
export function fleetOutcome(
  hosts: readonly Host[],
  verdicts: ReadonlyMap<string, Verdict>,
  earlier: readonly JsonObject[],
  maxErrors: number,
): Outcome {
  const { results, lostExtracts } = withinLimit(merged(hosts, verdicts, earlier));
  const output = { results };

  const troubled = hosts.flatMap(({ instance }) => {
    const verdict = verdicts.get(instance);
    return verdict && verdict.kind !== 'completed' ? [{ instance, ...verdict }] : [];
  });
  const unknown = troubled.find(({ kind }) => kind === 'unknown');
  const permanent = troubled.find((verdict) => verdict.kind === 'failed' && verdict.permanent);
  const cause = unknown ?? permanent ?? (troubled.length > maxErrors ? troubled[0] : undefined);
  if (cause) {
    const error = summary(troubled, results, cause.error);
    return unknown
      ? { kind: 'unknown', error, output }
      : { kind: 'failed', error, output, permanent: !!permanent };
  }
  if (!lostExtracts) return { kind: 'completed', output };
  return {
    kind: 'failed',
    error: msg('ssm.resultsTooLarge', { limit: RESULTS_BYTES }),
    output,
    permanent: true,
  };
}

/** The output of a step with `targets` that was stopped. */
export function resultsSoFar({ hosts, verdicts }: Progress, earlier: readonly JsonObject[]): JsonObject {
  return { results: withinLimit(merged(hosts, verdicts, earlier)).results };
}

export function nameHosts(hosts: readonly { instance: string }[]): (string | Message)[] {
  const names = hosts.slice(0, NAMED_HOSTS).map(({ instance }) => instance);
  const rest = hosts.length - names.length;
  return rest > 0 ? [...names, msg('ssm.moreHosts', { rest })] : names;
}

function summary(troubled: readonly { instance: string }[], results: JsonObject[], reason: Message): Message {
  const skipped = results.filter(({ status }) => status === 'skipped').length;
  const params = { failed: troubled.length, total: results.length, names: nameHosts(troubled), reason };
  return skipped > 0 ? msg('ssm.fleetHalted', { ...params, skipped }) : msg('ssm.fleetFailed', params);
}

function merged(
  hosts: readonly Host[],
  verdicts: ReadonlyMap<string, Verdict>,
  earlier: readonly JsonObject[],
): JsonObject[] {
  const fresh = hosts.map((host) => resultOf(host, verdicts.get(host.instance)));
  return [...new Map([...earlier, ...fresh].map((result) => [result.instance, result])).values()];
}

function resultOf({ instance, sentAt }: Host, verdict: Verdict | undefined): JsonObject {
  // Where only the extracts failed, the command has worked, and a retry must not run it again.
  const hasWorked = verdict?.kind === 'failed' && verdict.permanent;
  const unheard = sentAt === undefined ? 'skipped' : 'unknown';
  const status = hasWorked ? 'completed' : (verdict?.kind ?? unheard);
  return { ...NOTHING_PRINTED, ...verdict?.output, instance, status };
}

/** When the whole is too large, each result gets an equal share: stdout goes first, then stderr, then extracts. */
function withinLimit(whole: JsonObject[]): { results: JsonObject[]; lostExtracts: boolean } {
  if (sizeOf(whole) <= RESULTS_BYTES) return { results: whole, lostExtracts: false };
  const share = Math.floor(RESULTS_BYTES / whole.length) - 2;
  const cut = (result: JsonObject): JsonObject =>
    cutFront(cutFront(result, 'stdout', share), 'stderr', share);
  const isHopeless = (result: JsonObject): boolean => sizeOf({ ...result, stdout: '…', stderr: '…' }) > share;
  return {
    results: whole.map((result) => cut(isHopeless(result) ? withoutExtracts(result) : result)),
    lostExtracts: whole.some(isHopeless),
  };
}

function cutFront(result: JsonObject, field: 'stdout' | 'stderr', share: number): JsonObject {
  let fitted = result;
  let text = String(result[field]);
  for (let excess = sizeOf(fitted) - share; excess > 0 && text.length > 1; excess = sizeOf(fitted) - share) {
    text = keepEnd(text, Math.max(1, Math.floor(text.length * (1 - excess / sizeOf(text)))));
    fitted = { ...result, [field]: text, truncated: true };
  }
  return fitted;
}

function withoutExtracts(result: JsonObject): JsonObject {
  const builtIn = ['instance', 'status', ...Object.keys(NOTHING_PRINTED)];
  return Object.fromEntries(Object.entries(result).filter(([name]) => builtIn.includes(name)));
}
