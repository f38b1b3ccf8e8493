/// <reference path="./nunjucks.d.ts" />
import lexer, { type Token, type Tokenizer } from 'nunjucks/src/lexer.js';
import { fail } from '../error.ts';
import { SPACE, strip } from '../python/text.ts';

const OPENING = /\{[{%#][-+]?/g;
const RAW = /\{%[-+]?\s*raw\s*(-?)%\}/y;
const END_RAW = /\{%([-+]?)\s*endraw\s*([-+]?)%\}/g;
const SPACES = new RegExp(`[${SPACE}]+`, 'y');
const WORDS = {
  string: /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/sy,
  float: /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[+-]?\d+(?:_\d+)*|\.\d+(?:_\d+)*)/iy,
  int: /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy,
  symbol: /[\p{XID_Start}_]\p{XID_Continue}*/uy,
};

/**
 * nunjucks' tokenizer, mended where it parts from Jinja2's: numbers, names, string escapes,
 * `}}` inside nested dicts, a stray `#}`, `raw`, and whitespace control.
 */
export class Tokens {
  readonly source: string;
  readonly tags: object;
  /** The newest token, which is the one to blame for a syntax error. */
  last: Token | null = null;
  /** Where the current tag starts, and what will close it. */
  tag = { start: 0, closing: '' };
  readonly #inner: Tokenizer;
  #openBraces = 0;
  #trimsNextText = false;

  constructor(source: string, inCode: boolean) {
    this.source = source;
    this.#inner = lexer.lex(source);
    this.#inner.in_code = inCode;
    this.tags = this.#inner.tags;
  }

  get index(): number {
    return this.#inner.index;
  }

  nextToken(): Token | null {
    this.last = this.#inner.in_code ? this.#readCode() : this.#readText();
    return this.last;
  }

  /** Matches a sticky or global pattern from the current place, without moving. */
  match(pattern: RegExp, from = this.index): RegExpExecArray | null {
    pattern.lastIndex = from;
    return pattern.exec(this.source);
  }

  #take(type: string, length: number, value = this.source.slice(this.index, this.index + length)): Token {
    const { lineno, colno } = this.#inner;
    this.#inner.forwardN(length);
    return { type, value, lineno, colno };
  }

  #readCode(): Token | null {
    this.#inner.forwardN(this.match(SPACES)?.[0].length ?? 0);
    for (const [type, pattern] of Object.entries(WORDS)) {
      const word = this.match(pattern);
      if (word) return this.#take(type, word[0].length);
    }
    const character = this.source[this.index];
    if (character === '"' || character === "'") fail('expression.unclosed', { closing: character });
    if (character === '{') this.#openBraces++;
    if (character === '}' && this.#openBraces > 0) {
      this.#openBraces--;
      return this.#take('right-curly', 1);
    }
    if (this.source.startsWith('+%}', this.index)) this.#inner.forwardN(1);
    const token = this.#inner.nextToken();
    if (token?.type === 'symbol') return { ...token, type: 'unknown' };
    if (!token?.type.endsWith('-end')) return token;
    this.#trimsNextText = token.value.startsWith('-');
    return { ...token, value: token.value.slice(-2) };
  }

  #readText(): Token | null {
    if (this.index >= this.source.length) return null;
    const opening = this.match(OPENING);
    if (opening?.index !== this.index) {
      return this.#takeText(opening?.index ?? this.source.length, opening?.[0].endsWith('-') ?? false);
    }
    const raw = this.match(RAW);
    if (raw) return this.#readRaw(raw);
    const [mark] = opening;
    if (mark[1] === '#') return this.#readComment(this.index + mark.length);
    this.#inner.in_code = true;
    this.tag = { start: this.index, closing: mark[1] === '{' ? '}}' : '%}' };
    return this.#take(mark[1] === '{' ? 'variable-start' : 'block-start', mark.length, mark.slice(0, 2));
  }

  #takeText(end: number, trimsEnd: boolean): Token {
    const text = strip(this.source.slice(this.index, end), null, {
      start: this.#trimsNextText,
      end: trimsEnd,
    });
    return this.#take('data', end - this.index, text);
  }

  #readComment(from: number): Token {
    const end = this.source.indexOf('#}', from);
    if (end < 0) fail('expression.unclosed', { closing: '#}' });
    this.#trimsNextText = end > from && this.source[end - 1] === '-';
    return this.#take('comment', end + 2 - this.index, '');
  }

  #readRaw(raw: RegExpExecArray): Token {
    this.#inner.forwardN(raw[0].length);
    const end = this.match(END_RAW) ?? fail('expression.unclosed', { closing: '{% endraw %}' });
    this.#trimsNextText = raw[1] === '-';
    const token = this.#takeText(end.index, end[1] === '-');
    this.#inner.forwardN(end[0].length);
    this.#trimsNextText = end[2] === '-';
    return token;
  }
}
