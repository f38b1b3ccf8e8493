import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  Pair,
  Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { isJsonObject, type Json } from '../../../../core/json.ts';
import { inPlaceOf } from './anchors.ts';
import { nodeOf, restyle } from './parse.ts';
import type { Path } from './path.ts';

/** Fields that were emptied. One that is typed again gets its place and its comments back. */
const emptied = new WeakMap<YAMLMap, Map<string, { pair: Pair; index: number }>>();

export function jsonOf(document: Document, node: Node): Json {
  // Reading the text has already refused aliases that expand too far.
  return node.toJS(document, { maxAliasCount: -1 });
}

export function pairOf(map: YAMLMap, key: string | number): Pair | undefined {
  return map.items.find(
    (pair) => isScalar(pair.key) && !isMerge(pair) && String(pair.key.value) === String(key),
  );
}

export function childOf(holder: unknown, part: string | number): unknown {
  if (isSeq(holder)) return holder.items[Number(part)];
  return isMap(holder) ? pairOf(holder, part)?.value : undefined;
}

/**
 * The collection at a path, ready to be changed: it is made if it is missing, and what an alias or a merge
 * lends on the way is copied, so that the change stays here.
 */
export function collectionAt(document: Document, path: Path, kind: 'map'): YAMLMap;
export function collectionAt(document: Document, path: Path, kind: 'list'): YAMLSeq;
export function collectionAt(document: Document, path: Path, kind: 'map' | 'list'): unknown;
export function collectionAt(document: Document, path: Path, kind: 'map' | 'list'): unknown {
  return path.reduce((holder: unknown, part, depth) => {
    const wantsList = depth + 1 < path.length ? typeof path[depth + 1] === 'number' : kind === 'list';
    const fits = (node: unknown): boolean => (wantsList ? isSeq(node) : isMap(node));
    const child = childOf(holder, part);
    if (fits(child)) return child;
    const lent = isAlias(child)
      ? jsonOf(document, child)
      : isMap(holder) && mergedInto(document, holder).get(String(part));
    const copy = nodeOf(document, child === undefined || isAlias(child) ? lent : null);
    return put(holder, part, fits(copy) ? copy : nodeOf(document, wantsList ? [] : {}));
  }, document.contents);
}

/** Puts a node where another was, or adds the field. */
export function put(holder: unknown, part: string | number, node: Node): Node {
  if (isSeq(holder)) holder.items[Number(part)] = succeeding(holder.items[Number(part)], node);
  if (!isMap(holder)) return node;
  const pair = pairOf(holder, part) ?? addPair(holder, String(part));
  pair.value = succeeding(pair.value, node);
  return node;
}

export function removePair(map: YAMLMap, key: string): void {
  const pair = pairOf(map, key);
  if (!pair) return;
  const index = map.items.indexOf(pair);
  map.items.splice(index, 1);
  emptied.set(map, (emptied.get(map) ?? new Map()).set(key, { pair, index }));
}

/** A field that a merge brings can only be removed or renamed once the merge is written out. */
export function writeOutMerges(document: Document, map: YAMLMap, key: string): void {
  const merged = mergedInto(document, map);
  if (!merged.has(key)) return;
  const pairs = [...merged]
    .filter(([name]) => !pairOf(map, name))
    .map(([name, value]) => new Pair(keyNode(name), nodeOf(document, value)));
  map.items.splice(map.items.findIndex(isMerge), 1, ...pairs);
}

export function keyNode(key: string): Scalar {
  return restyle(new Scalar(key), true);
}

function addPair(map: YAMLMap, key: string): Pair {
  const { pair = new Pair(keyNode(key)), index = map.items.length } = emptied.get(map)?.get(key) ?? {};
  // `{}` is only how an empty map has to be written.
  if (map.items.length === 0) map.flow = false;
  map.items.splice(index, 0, pair);
  return pair;
}

function succeeding(old: unknown, node: Node): Node {
  if (isNode(old) && !isAlias(old) && !isAlias(node)) node.anchor = old.anchor;
  return inPlaceOf(old, node);
}

function mergedInto(document: Document, map: YAMLMap): Map<string, Json> {
  const merged = map.items.find(isMerge)?.value;
  const maps = isNode(merged) ? [jsonOf(document, merged)].flat().filter(isJsonObject) : [];
  // Of several, the first wins.
  return new Map(maps.toReversed().flatMap((each) => Object.entries(each)));
}

function isMerge({ key }: Pair): boolean {
  return isScalar(key) && typeof key.value === 'symbol';
}
