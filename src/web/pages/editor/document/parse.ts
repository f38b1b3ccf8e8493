import { type Document, isMap, isNode, type Node, parseDocument, type Scalar, visit } from 'yaml';

const OPTIONS = { schema: 'core', merge: true, uniqueKeys: false, aliasDuplicateObjects: false } as const;

/** Of a text that `readDocument` accepts: a document that is written back with the same meaning. */
export function editable(text: string): Document {
  const document: Document = parseDocument(text.replace(/\r\n?/g, '\n'), OPTIONS);
  // The library would write a quoted "<<" without its quotes, which makes it a merge.
  document.schema.tags = document.schema.tags.map((tag) =>
    tag.tag.endsWith(':merge') ? { ...tag, identify: (value) => typeof value === 'symbol' } : tag,
  );
  const isJson = isMap(document.contents) && document.contents.flow === true;
  visit(document, {
    Scalar(role, scalar) {
      if (isWrittenAsText(scalar, role === 'key')) scalar.value = scalar.source;
      if (isJson) unquote(scalar, role === 'key');
    },
    Map(_, map) {
      if (isJson) map.flow = false;
    },
    Seq(_, list) {
      if (isJson) list.flow = false;
      // The parser gives the comment above the first item to the list, where a move would leave it behind.
      const [first] = list.items;
      if (list.flow || !list.commentBefore || !isNode(first) || first.commentBefore) return;
      first.commentBefore = list.commentBefore;
      list.commentBefore = undefined;
    },
  });
  return document;
}

export function written(document: Document): string {
  return document.toString({ lineWidth: 0 });
}

/** JSON becomes YAML; YAML stays as it is. */
export function asYaml(source: string): string {
  return /^\s*\{\s*"/.test(source) ? written(editable(source)) : source;
}

export function nodeOf(document: Document, value: unknown): Node {
  const node: Node = document.createNode(value);
  visit(node, {
    Scalar(role, scalar) {
      if (role === 'key' && needsQuotes(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return node;
}

/** Unquoted, such a key would be read as a merge, a comment or a slip of the keyboard. */
export function needsQuotes(key: string): boolean {
  return !/^[\p{L}\p{N}_.:-]+$/u.test(key);
}

/** Runbooks read every key, and digits after a leading zero, as text. */
function isWrittenAsText({ value, source = '' }: Scalar, isKey: boolean): boolean {
  if (typeof value === 'string' || typeof value === 'symbol') return false;
  return isKey ? String(value) !== source || value === null : /^0\d+$/.test(source);
}

function unquote(scalar: Scalar, isKey: boolean): void {
  if (isKey && needsQuotes(String(scalar.source))) return;
  Object.assign(scalar, { type: undefined, format: undefined, minFractionDigits: undefined });
}
