import { z } from 'zod';
import { MASK } from '../../core/credentials.ts';
import { asText, isJsonObject, type Json, type JsonObject, mapValues, own } from '../../core/json.ts';
import { formatPath, type Problem } from '../../core/refusal.ts';
import { type Message, type MessageKey, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { shorten } from '../../text/shorten.ts';
import { widensRequest } from './empty.ts';
import { type Operation, requiredMembers, type Shape, structureName } from './operation.ts';

export type Input = Record<string, unknown>;
type Path = Problem['path'];

interface Walk {
  operation: Operation;
  /** Tells the values that can't be judged yet. */
  isPending(value: Json): boolean;
  problems: Problem[];
}

const timestamp = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);
const base64 = z.base64();

/**
 * The SDK checks nothing: it drops a misspelt filter, and the action then hits everything. So its input is
 * built anew from the schema, of known members alone. Paths start at `params`.
 */
export function buildInput(
  operation: Operation,
  params: Json,
  isPending: Walk['isPending'] = () => false,
): { input: Input; problems: Problem[] } {
  const walk: Walk = { operation, isPending, problems: [] };
  const input = isPending(params) ? {} : structure(params, operation.input, ['params'], walk);
  return { input, problems: walk.problems };
}

function convert(value: Json, shape: Shape, path: Path, walk: Walk): unknown {
  if (walk.isPending(value) || shape.isDocumentSchema()) return value;
  if (value === MASK) return report(walk, path, about('aws.maskedParam', path));
  if (widensRequest(walk.operation, shape, value, path))
    return report(walk, path, about('aws.emptyParam', path));
  if (shape.isStructSchema() || shape.isUnitSchema()) return structure(value, shape, path, walk);
  const expected = (kind: MessageKey): undefined => report(walk, path, wrongType(path, kind, value));

  if (shape.isListSchema()) {
    if (!Array.isArray(value)) return expected('aws.aList');
    return value.map((item, index) => convert(item, shape.getValueSchema(), [...path, index], walk));
  }
  if (shape.isMapSchema()) {
    if (!isJsonObject(value)) return expected('aws.aMap');
    return mapValues(value, (item, key) => convert(item, shape.getValueSchema(), [...path, key], walk));
  }
  if (shape.isTimestampSchema()) {
    const { data } = timestamp.safeParse(value);
    return data === undefined ? expected('aws.aTimestamp') : new Date(data);
  }
  if (shape.isBlobSchema()) return bytes(value, shape) ?? expected('aws.base64Text');
  if (shape.isBooleanSchema()) return typeof value === 'boolean' ? value : expected('aws.aBoolean');
  if (shape.isNumericSchema()) return typeof value === 'number' ? value : expected('aws.aNumber');
  return typeof value === 'string' ? value : expected('aws.aText');
}

function structure(value: Json, shape: Shape, path: Path, walk: Walk): Input {
  const input: Input = {};
  if (!isJsonObject(value)) {
    report(walk, path, wrongType(path, 'aws.aMap', value));
    return input;
  }
  const members = shape.getMemberSchemas();
  const before = walk.problems.length;
  for (const [name, item] of Object.entries(value)) {
    const member = own(members, name);
    const at = [...path, name];
    if (member) input[name] = convert(item, member, at, walk);
    else report(walk, at, unknownMember(at, name, Object.keys(members), walk));
  }
  // A misspelt member would be reported twice.
  if (walk.problems.length > before) return input;
  for (const name of missingMembers(value, shape))
    report(walk, path, about('aws.missingParam', [...path, name]));
  return input;
}

function missingMembers(value: JsonObject, shape: Shape): string[] {
  const members = shape.getMemberSchemas();
  // EC2 leaves both optional, and half a filter filters nothing.
  const isFilter = structureName(shape) === 'Filter' && 'Name' in members && 'Values' in members;
  const required = isFilter ? ['Name', 'Values'] : requiredMembers(shape);
  return required.filter((name) => !Object.hasOwn(value, name) && !members[name]?.isIdempotencyToken());
}

/** A body, such as Lambda's `Payload`, is text or JSON. Any other bytes are base64, as in AWS's own JSON. */
function bytes(value: Json, shape: Shape): Buffer | undefined {
  if (shape.getMergedTraits().httpPayload) {
    return Buffer.from(asText(value));
  }
  const { data } = base64.safeParse(value);
  return data === undefined ? undefined : Buffer.from(data, 'base64');
}

function unknownMember(path: Path, name: string, known: string[], { operation }: Walk): Message {
  return withSuggestion(about('aws.unknownParam', path, { action: operation.action }), name, known);
}

function wrongType(path: Path, kind: MessageKey, value: Json): Message {
  return about('aws.wrongType', path, { expected: msg(kind), value: shorten(JSON.stringify(value), 60) });
}

function about(key: MessageKey, path: Path, params: Message['params'] = {}): Message {
  return msg(key, { name: shorten(formatPath(path), 200), ...params });
}

function report(walk: Walk, path: Path, message: Message): undefined {
  walk.problems.push({ path, message });
}
