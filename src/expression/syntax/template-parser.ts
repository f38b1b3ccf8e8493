import { own } from '../../core/json.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { ExpressionError, fail } from '../error.ts';
import { ExpressionParser } from './expression-parser.ts';
import { CONSTANTS } from './literals.ts';
import type { Body, Expression, Print, Statement, Target } from './tree.ts';

const TAGS = ['if', 'elif', 'else', 'endif', 'for', 'endfor', 'set', 'endset', 'raw', 'endraw'];

/** The tags that make sense in one field of a runbook. */
export class TemplateParser extends ExpressionParser {
  /** nunjucks calls this for the inside of `{{ }}` and for the condition of an `if`. */
  override parseExpression(): Print | Expression {
    const { start, closing } = this.tokens.tag;
    if (closing === '%}') return this.parseTuple(() => this.parseOr());
    const value = this.parseTuple();
    if (!this.peekToken()) fail('expression.unclosed', { closing });
    return { typename: 'Print', value, source: this.tokens.source.slice(start, this.tokens.index) };
  }

  override parseStatement(): Statement | null {
    const { type, value: name } = this.peekToken() ?? this.fail();
    if (this.breakOnBlocks?.includes(name) && name !== 'elseif') return null;
    if (name === 'if') return this.parseIf();
    if (this.accept('for')) return this.deeper(() => this.#parseFor());
    if (this.accept('set')) return this.deeper(() => this.#parseSet());
    if (type !== 'symbol' || TAGS.includes(name)) this.fail();
    throw new ExpressionError(withSuggestion(msg('expression.unknownTag', { name }), name, TAGS));
  }

  override parseIf(): Statement {
    return this.deeper(() => super.parseIf());
  }

  override parseUntilBlocks(...tags: string[]): Body {
    const body = super.parseUntilBlocks(...tags);
    if (!this.peekToken()) fail('expression.unclosed', { closing: `{% ${tags.at(-1)} %}` });
    return body;
  }

  #parseFor(): Statement {
    const target = this.#parseTarget();
    this.require('in');
    const items = this.parseTuple(() => this.parseOr());
    const cond = this.accept('if') ? this.parseInlineIf() : null;
    const body = this.#parseBody('else', 'endfor');
    const else_ = this.accept('else') ? this.#parseBody('endfor') : null;
    this.advanceAfterBlockEnd();
    return { typename: 'For', target, items, cond, body, else_ };
  }

  #parseSet(): Statement {
    const target = this.#parseTarget();
    if (typeof target === 'string' && this.accept('.')) {
      const owner: Expression = { typename: 'Symbol', value: target };
      return { typename: 'SetAttribute', owner, attribute: this.readName(), value: this.#parseAssigned() };
    }
    if (this.at('=')) return { typename: 'Set', target, value: this.#parseAssigned() };
    const body = this.#parseBody('endset');
    this.advanceAfterBlockEnd();
    return { typename: 'Capture', target, body };
  }

  #parseAssigned(): Expression {
    this.require('=');
    const value = this.parseTuple();
    this.require('%}');
    return value;
  }

  #parseBody(...endTags: string[]): Body {
    this.require('%}');
    return this.parseUntilBlocks(...endTags);
  }

  #parseTarget(): Target {
    const first = this.#parseOneTarget();
    const targets = [first];
    while (this.accept(',')) targets.push(this.#parseOneTarget());
    return targets.length > 1 ? targets : first;
  }

  #parseOneTarget(): Target {
    if (this.accept('(')) {
      const target = this.deeper(() => this.#parseTarget());
      this.require(')');
      return target;
    }
    const name = this.readName();
    return name === 'loop' || own(CONSTANTS, name) !== undefined ? this.fail() : name;
  }
}
