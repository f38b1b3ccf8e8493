import { LRUCache } from 'lru-cache';
import { MAX_SOURCE_LENGTH } from '../budget.ts';
import { fail } from '../error.ts';
import { ExpressionParser } from './expression-parser.ts';
import { TemplateParser } from './template-parser.ts';
import { Tokens } from './tokens.ts';
import type { Body, Expression, Print } from './tree.ts';

const MARKUP = /\{[{%#]/;

export const parseTemplate = cached((source): Body => {
  return new TemplateParser(new Tokens(normalizeNewlines(source), false)).parse();
});

export const parseExpression = cached((source): Expression => {
  if (source.trimStart().startsWith('{{')) {
    return (onlyPrint(parseTemplate(source)) ?? fail('expression.notOneExpression')).value;
  }
  const parser = new ExpressionParser(new Tokens(normalizeNewlines(source), true));
  const expression = parser.parseTuple();
  return parser.peekToken() ? parser.fail() : expression;
});

export function hasMarkup(template: string): boolean {
  return MARKUP.test(template);
}

/** As Jinja2 reads a template: every line break is `\n`, and one at the very end is dropped. */
export function normalizeNewlines(source: string): string {
  const text = source.includes('\r') ? source.replace(/\r\n?/g, '\n') : source;
  return text.endsWith('\n') ? text.slice(0, -1) : text;
}

/** The `{{ … }}` of a template that has nothing else but whitespace. */
export function onlyPrint({ children }: Body): Print | undefined {
  let print: Print | undefined;
  for (const statement of children) {
    if (statement.typename !== 'Output') return undefined;
    const [child] = statement.children;
    if (child.typename === 'Print' && !print) print = child;
    else if (child.typename === 'Print' || child.value.trim()) return undefined;
  }
  return print;
}

function cached<Tree extends object>(parse: (source: string) => Tree): (source: string) => Tree {
  const trees = new LRUCache<string, Tree>({ max: 5000, maxSize: 10 * MAX_SOURCE_LENGTH });
  return (source) => {
    const known = trees.get(source);
    if (known) return known;
    if (source.length > MAX_SOURCE_LENGTH) fail('expression.tooLong', { limit: MAX_SOURCE_LENGTH });
    const tree = parse(source);
    trees.set(source, tree, { size: source.length + 1 });
    return tree;
  };
}
