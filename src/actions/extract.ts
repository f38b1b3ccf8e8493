import { JSONPathError, type JSONPathQuery } from 'json-p3';
import type { Json, JsonObject } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { jsonPaths } from '../definition/json-path.ts';
import { LIMITS } from '../definition/limits.ts';
import { valueAt } from '../definition/value-at.ts';
import { sizeOf } from '../engine/size.ts';
import type { Outcome } from '../engine/task.ts';
import { type Message, msg } from '../text/message.ts';

const MAX_DEPTH = 100;
/** How many values one step's extracts may look at. */
const MAX_READS = 1_000_000;
/** Comparing this many characters counts as one more read. */
const CHARACTERS_PER_READ = 256;
/** A failed step keeps what it had, less any field that leaves no room for the others. */
const LARGEST_KEPT_FIELD = 0.9 * LIMITS.valueBytes;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\deE]+|[[\]{}]/g;

const paths = jsonPaths(MAX_DEPTH + 2);

/**
 * A path that can match one value gives that value, or no field at all, so that using it fails by name.
 * Any other path gives a list. Throws a `Refusal` when the work or the result passes its limit.
 */
export function extractAll(extract: Record<string, string>, data: Json): JsonObject {
  const fields: [string, Json][] = [];
  let reads = 0;
  let bytes = 0;
  for (const [name, path] of Object.entries(extract)) {
    const watched = metered(data, (cost) => {
      reads += cost;
      if (reads > MAX_READS) throw tooLarge(msg('actions.extractTooCostly', { name, limit: MAX_READS }));
    });
    try {
      const query = paths.compile(path);
      const values: Json[] = [];
      for (const value of matches(query, data, watched)) {
        bytes += sizeOf(value);
        if (bytes > LIMITS.valueBytes) {
          throw tooLarge(msg('actions.extractTooLarge', { name, limit: LIMITS.valueBytes }));
        }
        values.push(value);
      }
      const field = query.singularQuery() ? values[0] : values;
      if (field !== undefined) fields.push([name, field]);
    } catch (error) {
      if (!(error instanceof JSONPathError)) throw error;
      throw new Refusal('invalid', msg('actions.extractFailed', { name, reason: error.message }));
    }
  }
  return Object.fromEntries(fields);
}

/**
 * The outcome of a request that was answered; `error` says why the answer is a failure, if it is one.
 * The side effect has happened by now, so trouble with the extracts must never lead to a second try.
 */
export function outcomeWithExtracts(
  output: JsonObject,
  extract: Record<string, string>,
  data: Json,
  error?: Message,
): Extract<Outcome, { kind: 'completed' | 'failed' }> {
  try {
    const whole = withinLimit({ ...output, ...extractAll(extract, data) });
    return error ? { kind: 'failed', error, output: whole } : { kind: 'completed', output: whole };
  } catch (problem) {
    if (!(problem instanceof Refusal)) throw problem;
    const small = Object.entries(output).filter(([, value]) => sizeOf(value) <= LARGEST_KEPT_FIELD);
    return {
      kind: 'failed',
      error: error ?? problem.reason,
      output: Object.fromEntries(small),
      permanent: !error,
    };
  }
}

/**
 * Undefined for text that is not JSON, or is nested too deeply to store.
 * A whole number that a double would round becomes text: it is an id, and a rounded id names something else.
 */
export function parseJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    if (text.length <= 2 * MAX_DEPTH && !/\d{16}/.test(text)) return value;
    let depth = 0;
    const exact = text.replace(JSON_TOKEN, (token) => {
      if (token === '[' || token === '{') depth++;
      else if (token === ']' || token === '}') depth--;
      if (depth > MAX_DEPTH) throw new RangeError();
      return /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
    });
    return exact.length === text.length ? value : JSON.parse(exact);
  } catch {
    return undefined;
  }
}

function* matches(query: JSONPathQuery, data: Json, watched: Json): Generator<Json> {
  for (const { location } of query.lazyQuery(watched)) {
    // The node's own value is a proxy, so the plain one is fetched from the same place.
    yield valueAt(data, location) ?? null;
  }
}

/** The same data, reporting each read: json-p3 has no limit of its own on the work that a path causes. */
function metered(data: Json, spend: (cost: number) => void): Json {
  const watch = (value: Json): Json =>
    typeof value === 'object' && value !== null ? new Proxy<Json[] | JsonObject>(value, handler) : value;
  const handler: ProxyHandler<Json[] | JsonObject> = {
    get(target, key) {
      const value: Json = Reflect.get(target, key);
      spend(typeof value === 'string' ? 1 + value.length / CHARACTERS_PER_READ : 1);
      return watch(value);
    },
    ownKeys(target) {
      const keys = Reflect.ownKeys(target);
      spend(keys.length);
      return keys;
    },
  };
  return watch(data);
}

function withinLimit(output: JsonObject): JsonObject {
  const size = sizeOf(output);
  if (size <= LIMITS.valueBytes) return output;
  throw tooLarge(msg('actions.outputTooLarge', { size, limit: LIMITS.valueBytes }));
}

function tooLarge(reason: Message): Refusal {
  return new Refusal('too_large', reason);
}
