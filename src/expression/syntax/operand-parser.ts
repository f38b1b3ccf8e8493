import { own } from '../../core/json.ts';
import { fail } from '../error.ts';
import { checkArguments, findBuiltin } from '../library/builtin.ts';
import { FILTERS } from '../library/filters.ts';
import { FUNCTIONS } from '../library/functions.ts';
import { checkMethodName } from '../library/methods.ts';
import { TESTS } from '../library/tests.ts';
import { BaseParser } from './base-parser.ts';
import { CONSTANTS, readNumber, readString } from './literals.ts';
import type { Application, Expression, Key, Signature } from './tree.ts';

const NONE: Expression = { typename: 'Literal', value: null };
const HYPHENATED_REST = /(?:-\w+)+/y;
const TEST_ARGUMENT_STARTS = ['symbol', 'string', 'int', 'float', 'left-bracket', 'left-curly'];

/** Jinja2's grammar for one operand: a literal or a name, with its lookups, calls, filters and tests. */
export class OperandParser extends BaseParser {
  override parsePrimary(): Expression {
    return this.parsePostfix(this.#parseAtom());
  }

  override parsePostfix(start: Expression): Expression {
    let node = start;
    for (;;) {
      if (this.accept('.')) node = this.#parseAttribute(node);
      else if (this.accept('[')) node = this.#parseSubscript(node);
      else if (this.at('(')) node = this.#parseCall(node);
      else return node;
    }
  }

  override parseFilter(start: Expression): Expression {
    let node = start;
    for (;;) {
      if (this.accept('|')) node = this.#parseApplication('Filter', node);
      else if (!this.accept('is')) return node;
      else if (this.accept('not')) node = { typename: 'Not', target: this.#parseApplication('Test', node) };
      else node = this.#parseApplication('Test', node);
    }
  }

  /** One item, or a tuple when there is a comma. */
  parseTuple(readItem = (): Expression => this.parseInlineIf()): Expression {
    const first = readItem();
    if (!this.at(',')) return first;
    const children = [first];
    while (this.accept(',') && this.peekToken() && !this.at(')', '}}', '%}')) children.push(readItem());
    return { typename: 'Tuple', children };
  }

  #parseAtom(): Expression {
    const { type, value } = this.nextToken() ?? this.fail();
    if (type === 'int' || type === 'float') return { typename: 'Literal', value: readNumber(type, value) };
    if (type === 'symbol') {
      const constant = own(CONSTANTS, value);
      return constant === undefined
        ? { typename: 'Symbol', value }
        : { typename: 'Literal', value: constant };
    }
    if (type === 'string') {
      let text = readString(value);
      while (this.peekToken()?.type === 'string') text += readString(this.nextToken()?.value ?? '');
      return { typename: 'Literal', value: text };
    }
    if (value === '[') return { typename: 'List', children: this.readList(']', () => this.parseInlineIf()) };
    if (value === '{') return { typename: 'Dict', pairs: this.readList('}', () => this.#parsePair()) };
    if (value !== '(') this.fail();
    const inner: Expression = this.at(')') ? { typename: 'Tuple', children: [] } : this.parseTuple();
    this.require(')');
    return inner;
  }

  #parsePair(): [Expression, Expression] {
    const key = this.parseInlineIf();
    this.require(':');
    return [key, this.parseInlineIf()];
  }

  #parseAttribute(target: Expression): Expression {
    const { type, value: name } = this.nextToken() ?? this.fail();
    if (type === 'int')
      return withKey(target, { value: { typename: 'Literal', value: readNumber(type, name) } });
    if (type !== 'symbol') this.fail();
    const rest = this.tokens.match(HYPHENATED_REST)?.[0];
    // A step's output is a dict, so subtracting from it can only be this mistake.
    if (rest && target.typename === 'Symbol' && target.value === 'steps') {
      fail('expression.hyphen', { parent: 'steps', name: name + rest });
    }
    if (!this.at('(')) {
      return withKey(target, {
        value: { typename: 'Literal', value: name },
        hyphenated: rest && name + rest,
      });
    }
    checkMethodName(name);
    return { typename: 'Method', name, target, args: this.#parseArguments() };
  }

  #parseSubscript(target: Expression): Expression {
    const first = this.at(':') ? NONE : this.parseInlineIf();
    const bounds = [first];
    while (bounds.length < 3 && this.accept(':'))
      bounds.push(this.at(':', ']') ? NONE : this.parseInlineIf());
    this.require(']');
    return bounds.length > 1 ? { typename: 'Slice', target, bounds } : withKey(target, { value: first });
  }

  #parseCall(callee: Expression): Expression {
    if (callee.typename !== 'Symbol') this.fail();
    const builtin = findBuiltin(FUNCTIONS, callee.value, 'expression.unknownFunction');
    const args = this.#parseArguments();
    checkArguments(callee.value, builtin, args);
    return { typename: 'Call', name: callee.value, builtin, args };
  }

  #parseApplication(typename: Application['typename'], target: Expression): Application {
    const name = this.readName();
    const builtin =
      typename === 'Filter'
        ? findBuiltin(FILTERS, name, 'expression.unknownFilter')
        : findBuiltin(TESTS, name, 'expression.unknownTest');
    let args: Signature = { positional: [], named: [] };
    if (this.at('(')) args = this.#parseArguments();
    else if (typename === 'Test' && this.#atTestArgument()) args.positional.push(this.parsePrimary());
    checkArguments(name, builtin, args);
    checkNamedBuiltin(name, args);
    return { typename, name, builtin, target, args };
  }

  #atTestArgument(): boolean {
    if (this.at('is', 'if')) this.fail();
    return TEST_ARGUMENT_STARTS.includes(this.peekToken()?.type ?? '') && !this.at('else', 'or', 'and');
  }

  #parseArguments(): Signature {
    const args: Signature = { positional: [], named: [] };
    const names = new Set<string>();
    this.require('(');
    this.readList(')', () => {
      const value = this.parseInlineIf();
      if (value.typename === 'Symbol' && this.at('=')) {
        if (names.has(value.value)) this.fail();
        names.add(value.value);
        this.nextToken();
        args.named.push([value.value, this.parseInlineIf()]);
      } else if (args.named.length > 0) this.fail();
      else args.positional.push(value);
    });
    return args;
  }
}

function withKey(target: Expression, key: Key): Expression {
  if (target.typename !== 'Lookup') return { typename: 'Lookup', target, keys: [key] };
  target.keys.push(key);
  return target;
}

/** `map('uper')` and `select('od')` name a filter or a test, which can be checked before they run. */
function checkNamedBuiltin(filter: string, { positional }: Signature): void {
  if (!/^(map|(select|reject)(attr)?)$/.test(filter)) return;
  const name = positional[filter.endsWith('attr') ? 1 : 0];
  if (name?.typename !== 'Literal' || typeof name.value !== 'string') return;
  if (filter === 'map') findBuiltin(FILTERS, name.value, 'expression.unknownFilter');
  else findBuiltin(TESTS, name.value, 'expression.unknownTest');
}
