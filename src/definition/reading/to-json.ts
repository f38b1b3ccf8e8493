import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { isJsonObject, type Json, type JsonObject } from '../../core/json.ts';
import { type Problem, Refusal } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { LIMITS } from '../limits.ts';
import { quoted } from '../listed.ts';
import { problemAt, type SourceText } from './source-text.ts';

type Path = Problem['path'];

interface Reading {
  source: SourceText;
  problems: Problem[];
  anchors: Map<string, { value: Json; size: number }>;
  /** Characters that aliases have added so far, so that a bomb is measured without being built. */
  added: number;
}

/** A document's value. Whatever reading would change or drop is added to `problems`. */
export function toJson(contents: ParsedNode | null, source: SourceText, problems: Problem[]): Json {
  return readNode(contents, [], { source, problems, anchors: new Map(), added: 0 });
}

function readNode(node: ParsedNode | null, path: Path, reading: Reading): Json {
  if (!node) return null;
  if (node.tag && node.tag !== 'tag:yaml.org,2002:str') {
    return report(node, path, msg('definition.yamlTag', { tag: quoted(node.tag) }), reading);
  }
  const addedBefore = reading.added;
  const value = readContent(node, path, reading);
  const size = node.range[1] - node.range[0] + reading.added - addedBefore;
  if (node.anchor) reading.anchors.set(node.anchor, { value, size });
  return value;
}

function readContent(node: ParsedNode, path: Path, reading: Reading): Json {
  if (isSeq(node)) return node.items.map((item, index) => readNode(item, [...path, index], reading));
  if (isMap(node)) return readMap(node, path, reading);
  if (!isAlias(node)) return readScalar(node, path, reading);
  const anchor = reading.anchors.get(node.source);
  if (!anchor)
    return report(node, path, msg('definition.unknownAnchor', { name: quoted(node.source) }), reading);
  reading.added += anchor.size;
  if (reading.source.text.length + reading.added > LIMITS.fileBytes) {
    const message = msg('definition.aliasesTooLarge', { limit: LIMITS.fileBytes });
    throw new Refusal('too_large', message, [problemAt(reading.source, node.range[0], { path, message })]);
  }
  return anchor.value;
}

function readScalar(node: Scalar.Parsed, path: Path, reading: Reading): Json {
  const { value, source: written } = node;
  if (typeof value === 'boolean' || value === null) return value;
  if (reading.source.isJson && hasComment(node))
    return report(node, path, msg('definition.slashComment'), reading);
  // Nobody pads a quantity: digits after a leading zero are an id, such as an AWS account's.
  if (typeof value !== 'number' || /^0\d+$/.test(written)) return written;
  // JSON quotes all text, so there `1.0` and `1e3` can only be numbers.
  const isJsonFraction = reading.source.isJson && /^-?\d+[.eE]/.test(written) && Number.isFinite(value);
  if (String(value) === written || isJsonFraction) return value;
  const message = msg('definition.numberChanged', { written: quoted(written), read: String(value) });
  return report(node, path, message, reading);
}

function readMap(node: YAMLMap.Parsed, path: Path, reading: Reading): JsonObject {
  const entries = new Map<string, Json>();
  const written = new Set<string>();
  for (const { key, value } of node.items) {
    if (!isScalar(key)) {
      report(node, path, msg('definition.quoteBraces'), reading);
      continue;
    }
    const name = key.source;
    const fault = keyFault(key, value === null, written);
    written.add(name);
    if (fault) report(key, [...path, name], fault, reading);
    else if (name !== '<<' || key.type !== 'PLAIN')
      entries.set(name, readNode(value, [...path, name], reading));
    else if (!merge(entries, readNode(value, path, reading)))
      report(key, path, msg('definition.badMerge'), reading);
  }
  return Object.fromEntries(entries);
}

function keyFault(key: Scalar.Parsed, isBare: boolean, written: Set<string>): Message | undefined {
  const { source, type } = key;
  if (hasComment(key)) return msg('definition.slashComment');
  if (written.has(source)) return msg('definition.duplicateKey', { key: quoted(source) });
  if (type === 'PLAIN' && /^[\u00A0\u3000]/.test(source)) return msg('definition.oddSpace');
  if (!isBare) return undefined;
  return source === 'item' || source === 'index'
    ? msg('definition.quoteBraces')
    : msg('definition.keyWithoutValue', { key: quoted(source) });
}

/** YAML takes a JavaScript comment for part of the unquoted text beside it. */
function hasComment({ source, type }: Scalar.Parsed): boolean {
  return type === 'PLAIN' && /(^|\s)\/[/*]/.test(source);
}

/** A map's own keys win over merged ones, and an earlier merged map over a later one. */
function merge(entries: Map<string, Json>, merged: Json): boolean {
  const maps = Array.isArray(merged) ? merged : [merged];
  if (!maps.every(isJsonObject)) return false;
  for (const [name, value] of maps.flatMap((map) => Object.entries(map))) {
    if (!entries.has(name)) entries.set(name, value);
  }
  return true;
}

function report(node: ParsedNode, path: Path, message: Message, { source, problems }: Reading): null {
  problems.push(problemAt(source, node.range[0], { path, message }));
  return null;
}
