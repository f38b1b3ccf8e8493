import nunjucks from 'nunjucks/src/parser.js';
import { shorten } from '../../text/shorten.ts';
import { MAX_SYNTAX_DEPTH } from '../budget.ts';
import { fail } from '../error.ts';
import type { Tokens } from './tokens.ts';
import type { Body, Expression, Statement } from './tree.ts';

/** nunjucks' parser with our errors, a limit on nesting, and a few ways to read tokens. */
export class BaseParser extends nunjucks.Parser<Tokens, Expression, Statement, Body> {
  #depth = 0;

  override fail(): never {
    const token = this.tokens.last;
    if (!token) return fail('expression.unexpectedEnd');
    const found = shorten(token.value, 40);
    return fail('expression.unexpected', { found, line: token.lineno + 1, column: token.colno + 1 });
  }

  /** Strings keep their quotes, so a token's text alone tells a keyword or a sign from anything else. */
  at(...texts: string[]): boolean {
    return texts.includes(this.peekToken()?.value ?? '');
  }

  accept<Text extends string>(...texts: Text[]): Text | undefined {
    const found = texts.find((text) => this.at(text));
    if (found) this.nextToken();
    return found;
  }

  require(text: string): void {
    if (this.accept(text)) return;
    if (!this.peekToken()) fail('expression.unclosed', { closing: text });
    this.fail();
  }

  readName(): string {
    const token = this.nextToken();
    return token?.type === 'symbol' ? token.value : this.fail();
  }

  /** Reads items up to a closing bracket. A last comma is allowed. */
  readList<Item>(closing: string, readItem: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.at(closing)) {
      items.push(readItem());
      if (!this.accept(',')) break;
    }
    this.require(closing);
    return items;
  }

  deeper<Node>(read: () => Node): Node {
    if (++this.#depth > MAX_SYNTAX_DEPTH) fail('expression.tooDeep', { limit: MAX_SYNTAX_DEPTH });
    const node = read();
    this.#depth--;
    return node;
  }
}
