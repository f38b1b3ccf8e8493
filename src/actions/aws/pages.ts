import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type Json, type JsonObject } from '../../core/json.ts';
import { buildInput, type Input } from './input.ts';
import type { Operation, Shape } from './operation.ts';
import { assertWithinLimit } from './reply.ts';

const SAME_NAME_BOTH_WAYS = /(marker|next(page)?token|continuationtoken)$/i;
const COUNT = /^(Count|ScannedCount|KeyCount|Quantity)$/;

/** Reads the first page, or with `follow` every page, joining their lists. */
export async function readPages(
  operation: Operation,
  input: Input,
  follow: boolean,
  readPage: (input: Input) => Promise<JsonObject>,
): Promise<{ response: JsonObject; truncated: boolean }> {
  let response: JsonObject = {};
  let bytes = 0;
  for (let request = input; ; ) {
    const page = await readPage(request);
    bytes += Buffer.byteLength(JSON.stringify(page));
    assertWithinLimit(bytes);
    const { cursor, truncated } = continuation(operation, page);
    response = join(response, page);
    const next = { ...request, ...cursor };
    // CloudWatch Logs marks the end by handing back the token that it was given.
    if (cursor && isDeepStrictEqual(next, request)) return { response, truncated: false };
    if (!cursor || !follow) return { response, truncated };
    request = next;
  }
}

/** Pairs each parameter that says where to start with the member of the reply that gives its next value. */
export function cursorMembers(input: Shape, holder: Shape): [parameter: string, member: string][] {
  const members = holder.getMemberSchemas();
  return Object.keys(input.getMemberSchemas()).flatMap((parameter) => {
    const member = [
      `Next${parameter.replace(/^Start/, '')}`,
      parameter.replace(/^ExclusiveStart|^/, 'LastEvaluated'),
      parameter === 'nextToken' ? 'nextForwardToken' : '',
      SAME_NAME_BOTH_WAYS.test(parameter) ? parameter : '',
    ].find((name) => Object.hasOwn(members, name));
    return member === undefined ? [] : [[parameter, member]];
  });
}

function continuation(operation: Operation, page: JsonObject): { cursor?: Input; truncated: boolean } {
  for (const [holder, shape] of holders(page, operation.output)) {
    const pairs = cursorMembers(operation.input, shape);
    if (pairs.length === 0) continue;
    const given = pairs.flatMap(([parameter, member]) =>
      holder[member] ? [[parameter, holder[member]]] : [],
    );
    if (holder.IsTruncated === false || given.length === 0) return { truncated: holder.IsTruncated === true };
    // A part that this page leaves out must not linger from the page before.
    const cleared = Object.fromEntries(pairs.map(([parameter]) => [parameter, undefined]));
    return {
      cursor: { ...cleared, ...buildInput(operation, Object.fromEntries(given)).input },
      truncated: true,
    };
  }
  return { truncated: false };
}

/** CloudFront, for one, keeps the list and its marker one level down. */
function holders(page: JsonObject, shape: Shape): [JsonObject, Shape][] {
  const nested = Object.entries(shape.getMemberSchemas()).flatMap(([name, member]): [JsonObject, Shape][] => {
    const value = page[name];
    return member.isStructSchema() && isJsonObject(value) ? [[value, member]] : [];
  });
  return [[page, shape], ...nested];
}

/** The newest page has the last word on all but lists and their counts, so spent tokens are dropped. */
function join(earlier: JsonObject, page: JsonObject): JsonObject {
  const joined = { ...page };
  for (const [name, before] of Object.entries(earlier)) {
    const value = joinMember(name, before, page[name]);
    if (value !== undefined) joined[name] = value;
  }
  return joined;
}

function joinMember(name: string, before: Json, value: Json | undefined): Json | undefined {
  if (Array.isArray(before)) {
    for (const item of Array.isArray(value) ? value : []) before.push(item);
    return before;
  }
  if (isJsonObject(before) && isJsonObject(value)) return join(before, value);
  return typeof before === 'number' && typeof value === 'number' && COUNT.test(name) ? before + value : value;
}
