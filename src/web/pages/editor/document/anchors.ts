import { type Alias, type Document, isAlias, isNode, type Node, visit } from 'yaml';
import { nodeOf } from './parse.ts';

/** What each alias stood for when it was last in its document. It outlives a deletion, for the undo. */
const meanings = new WeakMap<Alias, { target: Node; value: unknown }>();

/** Makes a change that may delete or move an anchor. An alias that loses its anchor becomes the anchor. */
export function keepingAliases(document: Document, change: () => void): void {
  const values = new Map<Node, unknown>();
  eachAlias(document, (alias, target) => {
    if (!target) return;
    if (!values.has(target)) values.set(target, target.toJS(document, { maxAliasCount: -1 }));
    meanings.set(alias, { target, value: values.get(target) });
  });
  change();
  const originals = new Map<Node | undefined, Node>();
  eachAlias(document, (alias, target) => {
    const meaning = meanings.get(alias);
    if (!meaning || meaning.target === (originals.get(target) ?? target)) return;
    const copy = inPlaceOf(alias, nodeOf(document, meaning.value));
    Object.assign(copy, { anchor: alias.source });
    originals.set(copy, meaning.target);
    return copy;
  });
}

/** Gives a new node the comments and the blank line of the one that it replaces. */
export function inPlaceOf<New extends Node>(old: unknown, node: New): New {
  if (!isNode(old)) return node;
  const { comment, commentBefore, spaceBefore } = old;
  return Object.assign(node, { comment, commentBefore, spaceBefore });
}

/** The nodes that some alias repeats. */
export function repeatedNodes(document: Document): Set<unknown> {
  const repeated = new Set<unknown>();
  eachAlias(document, (_, target) => void (target && repeated.add(target)));
  return repeated;
}

function eachAlias(
  document: Document,
  see: (alias: Alias, target: Node | undefined) => Node | undefined,
): void {
  const anchors = new Map<string, Node>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) return see(node, anchors.get(node.source));
      if (node.anchor) anchors.set(node.anchor, node);
      return undefined;
    },
  });
}
