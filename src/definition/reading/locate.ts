import { type Document, isAlias, isMap, isNode, isScalar, isSeq } from 'yaml';
import type { Problem } from '../../core/refusal.ts';

/** Where a path is written: at its key or item or, if that is missing or merged in, at the nearest parent. */
export function offsetOf(document: Document.Parsed, path: Problem['path']): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const part of path) {
    const child = childOf(isAlias(node) ? node.resolve(document) : node, part);
    if (!isNode(child?.start)) break;
    offset = child.start.range?.[0] ?? offset;
    node = child.value;
  }
  return offset;
}

function childOf(node: unknown, part: string | number): { start: unknown; value: unknown } | undefined {
  if (isSeq(node)) return { start: node.items[Number(part)], value: node.items[Number(part)] };
  if (!isMap(node)) return undefined;
  const pair = node.items.find(({ key }) => isScalar(key) && key.source === String(part));
  return pair && { start: pair.key, value: pair.value };
}
