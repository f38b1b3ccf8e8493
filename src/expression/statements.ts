import { charge, chargeResult, chargeText, joinWithin } from './budget.ts';
import { fail } from './error.ts';
import { type Frame, interpret, type Scope } from './interpret.ts';
import { splitAtPlaceholders } from './placeholders.ts';
import { isTrue, itemsOf, put } from './python/collections.ts';
import { str } from './python/print.ts';
import { Loop, Namespace, type Value, wrongType } from './python/values.ts';
import type { For, Print, Statement, Target } from './syntax/tree.ts';

/** A piece of a rendered template, so that a caller can encode the values for where they go. */
export interface Part {
  text: string;
  /** The author's own text, not a value. */
  literal: boolean;
  /** The outermost filter of the `{{ }}`, such as `urlencode`, `tojson` or `safe`. */
  lastFilter?: string;
}

/** Runs a statement, and adds what it writes to `parts`. */
export function execute(node: Statement, frame: Frame, parts: Part[]): void {
  charge(2);
  switch (node.typename) {
    case 'NodeList':
      for (const child of node.children) execute(child, frame, parts);
      break;
    case 'Output': {
      const [child] = node.children;
      write(
        child.typename === 'Print' ? [printPart(child, frame)] : textParts(child.value, frame.scope),
        parts,
      );
      break;
    }
    case 'If': {
      const branch = isTrue(interpret(node.cond, frame)) ? node.body : node.else_;
      if (branch) execute(branch, frame, parts);
      break;
    }
    case 'For':
      executeFor(node, frame, parts);
      break;
    case 'Set':
      assign(node.target, interpret(node.value, frame), frame);
      break;
    case 'SetAttribute': {
      const owner = interpret(node.owner, frame);
      if (!(owner instanceof Namespace)) wrongType(owner, 'namespace');
      put(owner.attributes, node.attribute, interpret(node.value, frame));
      break;
    }
    case 'Capture': {
      const captured: Part[] = [];
      execute(node.body, inside(frame), captured);
      assign(
        node.target,
        joinWithin(captured, '', (part) => part.text),
        frame,
      );
    }
  }
}

export function textParts(text: string, { placeholders }: Scope): Part[] {
  if (placeholders && text.includes('{')) return splitAtPlaceholders(text, placeholders);
  return text ? [{ text, literal: true }] : [];
}

export function write(added: readonly Part[], parts: Part[]): void {
  for (const part of added) {
    charge(4);
    chargeText(part.text.length);
    chargeResult(part.text.length);
    parts.push(part);
  }
}

function printPart({ value }: Print, frame: Frame): Part {
  const text = str(interpret(value, frame));
  return value.typename === 'Filter'
    ? { text, literal: false, lastFilter: value.name }
    : { text, literal: false };
}

function executeFor({ target, items: source, cond, body, else_ }: For, frame: Frame, parts: Part[]): void {
  const frameOf = (item: Value): Frame => {
    const inner = inside(frame);
    assign(target, item, inner);
    return inner;
  };
  const all = itemsOf(interpret(source, frame));
  const items = cond ? all.filter((item) => isTrue(interpret(cond, frameOf(item)))) : all;
  for (const [index, item] of items.entries()) {
    const inner = frameOf(item);
    assign('loop', new Loop(items, index), inner);
    execute(body, inner, parts);
  }
  if (items.length === 0 && else_) execute(else_, inside(frame), parts);
}

function inside(outer: Frame): Frame {
  return { scope: outer.scope, outer };
}

function assign(target: Target, value: Value, frame: Frame): void {
  charge(2);
  if (typeof target === 'string') {
    frame.bound ??= new Map();
    frame.bound.set(target, value);
    return;
  }
  const items = itemsOf(value);
  if (items.length !== target.length)
    fail('expression.cannotUnpack', { expected: target.length, found: items.length });
  for (const [i, name] of target.entries()) assign(name, items[i] ?? null, frame);
}
