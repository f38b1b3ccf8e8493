import { unsupported } from '../error.ts';
import { OperandParser } from './operand-parser.ts';
import type { Arithmetic, Comparison, Expression } from './tree.ts';

/** Jinja2's precedence. nunjucks has `or`, `and`, `not`, `**` and the signs right, and the rest wrong. */
export class ExpressionParser extends OperandParser {
  override parseInlineIf(): Expression {
    return this.deeper(() => {
      let body = this.parseOr();
      while (this.accept('if')) {
        const cond = this.parseOr();
        body = { typename: 'InlineIf', body, cond, else_: this.accept('else') ? this.parseInlineIf() : null };
      }
      return body;
    });
  }

  override parseNot(): Expression {
    return this.at('not') ? this.deeper(() => super.parseNot()) : super.parseNot();
  }

  override parseUnary(noFilters?: boolean): Expression {
    return noFilters ? this.deeper(() => super.parseUnary(true)) : super.parseUnary();
  }

  /** Jinja2 reads `-2 ** 2` as `(-2) ** 2`, but `-2 ** n` as `-(2 ** n)`. */
  override parsePow(): Expression {
    const node = super.parsePow();
    const isSigned =
      node.typename === 'Pow' && node.left.typename === 'Neg' && node.left.target.typename === 'Literal';
    return isSigned && node.right.typename !== 'Literal' ? unsupported('-number ** name') : node;
  }

  override parseIn(): Expression {
    const first = this.#parseSum();
    const rest: [Comparison, Expression][] = [];
    for (let operator = this.#readComparison(); operator; operator = this.#readComparison()) {
      rest.push([operator, this.#parseSum()]);
    }
    return rest.length > 0 ? { typename: 'Compare', first, rest } : first;
  }

  #readComparison(): Comparison | undefined {
    if (!this.accept('not')) return this.accept('==', '!=', '<', '<=', '>', '>=', 'in');
    this.require('in');
    return 'not in';
  }

  #parseSum(): Expression {
    return this.#parseLevel(['+', '-'], () => this.#parseConcat());
  }

  #parseConcat(): Expression {
    const first = this.#parseProduct();
    const children = [first];
    while (this.accept('~')) children.push(this.#parseProduct());
    return children.length > 1 ? { typename: 'Concat', children } : first;
  }

  #parseProduct(): Expression {
    return this.#parseLevel(['*', '/', '//', '%'], () => this.parsePow());
  }

  #parseLevel(operators: Arithmetic[], readOperand: () => Expression): Expression {
    let left = readOperand();
    for (let operator = this.accept(...operators); operator; operator = this.accept(...operators)) {
      left = { typename: 'Arithmetic', operator, left, right: readOperand() };
    }
    return left;
  }
}
