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
      if (isJson) restyle(scalar, role === 'key');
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
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

/** JSON becomes YAML; YAML stays as it is. */
export function asYaml(source: string): string {
  return /^\s*\{\s*"/.test(source) ? written(editable(source)) : source;
}

export function nodeOf(document: Document, value: unknown): Node {
  const node: Node = document.createNode(value);
  visit(node, {
    Scalar(role, scalar) {
      restyle(scalar, role === 'key');
    },
  });
  return node;
}

/** Forgets how a scalar was written, and picks a style that is read back as its value. */
export function restyle(scalar: Scalar, isKey = false): Scalar {
  const type = styleOf(String(scalar.value), isKey);
  return Object.assign(scalar, {
    type,
    tag: undefined,
    source: undefined,
    format: undefined,
    minFractionDigits: undefined,
  });
}

function styleOf(text: string, isKey: boolean): Scalar.Type | undefined {
  // Unquoted, such a key would be read as a merge, a comment or a slip of the keyboard.
  if (isKey) return /^[\p{L}\p{N}_.:-]+$/u.test(text) ? undefined : 'QUOTE_DOUBLE';
  if (!text.includes('\n')) return undefined;
  // Left to itself, the library can change a text of several lines: in brackets, or with blanks at its ends.
  return /^\s|\n[ \t]+\n*$/.test(text) ? 'QUOTE_DOUBLE' : 'BLOCK_LITERAL';
}

/** Runbooks read every key, and digits after a leading zero, as text. */
function isWrittenAsText({ value, source = '' }: Scalar, isKey: boolean): boolean {
  if (typeof value === 'string' || typeof value === 'symbol') return false;
  return isKey ? String(value) !== source || value === null : /^0\d+$/.test(source);
}
