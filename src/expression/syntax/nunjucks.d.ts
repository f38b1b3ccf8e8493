// The inner modules of nunjucks that we build on. Its package types describe only the renderer.

declare module 'nunjucks/src/lexer.js' {
  export interface Token {
    type: string;
    value: string;
    lineno: number;
    colno: number;
  }

  export interface Tokenizer {
    index: number;
    lineno: number;
    colno: number;
    in_code: boolean;
    tags: object;
    nextToken(): Token | null;
    forwardN(count: number): void;
  }

  const lexer: { lex(source: string): Tokenizer };
  export default lexer;
}

declare module 'nunjucks/src/parser.js' {
  import type { Token } from 'nunjucks/src/lexer.js';

  class Parser<Tokens, Expression, Statement, Body> {
    constructor(tokens: Tokens);
    tokens: Tokens;
    breakOnBlocks: string[] | null;
    nextToken(): Token | null;
    peekToken(): Token | null;
    skip(type: string): boolean;
    skipSymbol(name: string): boolean;
    skipValue(type: string, value: string): boolean;
    fail(): never;
    advanceAfterBlockEnd(tag?: string): void;
    parse(): Body;
    parseUntilBlocks(...tags: string[]): Body;
    parseStatement(): Statement | null;
    parseIf(): Statement;
    parseExpression(): unknown;
    parseInlineIf(): Expression;
    parseOr(): Expression;
    parseNot(): Expression;
    parseIn(): Expression;
    parsePow(): Expression;
    parseUnary(noFilters?: boolean): Expression;
    parsePrimary(): Expression;
    parsePostfix(target: Expression): Expression;
    parseFilter(target: Expression): Expression;
  }

  const parser: { Parser: typeof Parser };
  export default parser;
}
