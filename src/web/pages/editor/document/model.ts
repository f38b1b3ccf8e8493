import { type Document, isMap, isNode, isScalar, isSeq, type Node } from 'yaml';
import { isJsonObject, type Json } from '../../../../core/json.ts';
import { Refusal } from '../../../../core/refusal.ts';
import { readDocument } from '../../../../definition/read.ts';
import { inPlaceOf, keepingAliases, repeatedNodes } from './anchors.ts';
import { layoutKeeper } from './layout.ts';
import { childOf, collectionAt, jsonOf, keyNode, pairOf, put, removePair, writeOutMerges } from './nodes.ts';
import { asYaml, editable, nodeOf, restyle, written } from './parse.ts';
import type { Path } from './path.ts';

/** A runbook's text, open for forms to edit. Whatever an edit doesn't name stays as it was written. */
export interface Model {
  value(): Json;
  text(): string;
  /** Without a value, the field is removed. */
  set(path: Path, value: Json | undefined): void;
  rename(map: Path, from: string, to: string): void;
  /** Takes a value, or an item that `take` gave. */
  insert(list: Path, index: number, item: Json | Node): void;
  take(list: Path, index: number): Node | undefined;
  move(list: Path, from: number, to: number): void;
  /** Whether an alias repeats what is at this path, so that a change shows there too. */
  isRepeated(path: Path): boolean;
}

/** Undefined unless the text reads as one map. */
export function openModel(source: string): Model | undefined {
  if (!isJsonObject(readValue(source))) return undefined;
  const typed = asYaml(source).replace(/\r\n?/g, '\n');
  const document = editable(typed);
  const keepLayout = layoutKeeper(typed, written(document));
  const value = (): Json => jsonOf(document, collectionAt(document, [], 'map'));
  let text: string | undefined = source;
  let repeated = repeatedNodes(document);
  const hasAliases = repeated.size > 0;

  function edit(change: () => void): void {
    text = undefined;
    // Most runbooks have none, and are spared three walks for every key.
    if (hasAliases) {
      keepingAliases(document, change);
      repeated = repeatedNodes(document);
    } else change();
  }

  /** Blank lines stay between the items, wherever those go. */
  function editList(path: Path, change: (items: unknown[]) => void): void {
    edit(() => {
      const list = collectionAt(document, path, 'list');
      const gaps = list.items.map((item) => isNode(item) && item.spaceBefore);
      change(list.items);
      if (gaps.length === 0) list.flow = list.items.every(isScalar);
      for (const [index, item] of list.items.entries()) {
        if (isNode(item)) item.spaceBefore = index < gaps.length ? gaps[index] : gaps.at(-1);
      }
    });
  }

  return {
    value,
    text() {
      if (text !== undefined) return text;
      const plain = written(document);
      const laidOut = keepLayout(plain);
      const meansTheSame =
        laidOut === plain || JSON.stringify(readValue(laidOut)) === JSON.stringify(value());
      text = meansTheSame ? laidOut : plain;
      return text;
    },
    set: (path, next) => edit(() => setAt(document, path, next)),
    rename: (path, from, to) =>
      edit(() => {
        const map = collectionAt(document, path, 'map');
        writeOutMerges(document, map, from);
        const pair = pairOf(map, from);
        if (pair && !pairOf(map, to)) pair.key = inPlaceOf(pair.key, keyNode(to));
      }),
    insert: (path, index, item) =>
      editList(path, (items) => items.splice(index, 0, isNode(item) ? item : nodeOf(document, item))),
    take(path, index) {
      let taken: unknown;
      editList(path, (items) => {
        [taken] = items.splice(index, 1);
      });
      return isNode(taken) ? taken : undefined;
    },
    move: (path, from, to) => editList(path, (items) => items.splice(to, 0, ...items.splice(from, 1))),
    isRepeated: (path) => hasAliases && repeated.has(path.reduce(childOf, document.contents)),
  };
}

function setAt(document: Document, path: Path, value: Json | undefined): void {
  const last = path.at(-1) ?? '';
  const holder = collectionAt(document, path.slice(0, -1), typeof last === 'number' ? 'list' : 'map');
  if (value === undefined) {
    if (!isMap(holder)) return;
    writeOutMerges(document, holder, String(last));
    removePair(holder, String(last));
    return;
  }
  const old = childOf(holder, last);
  if (isScalar(old) && typeof value !== 'object') {
    // In place, so that its aliases follow.
    const { type } = old;
    restyle(Object.assign(old, { value }));
    if (typeof value === 'string' && type?.startsWith('QUOTE')) old.type ??= type;
    return;
  }
  const node = nodeOf(document, value);
  if (isSeq(node)) Object.assign(node, { flow: node.items.every(isScalar) });
  put(holder, last, node);
}

export function readValue(text: string): Json | undefined {
  try {
    return readDocument(text).value;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
