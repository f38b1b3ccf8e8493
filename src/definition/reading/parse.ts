import { Composer, type CST, type Document, Lexer, Parser, type YAMLError } from 'yaml';
import { type Message, msg } from '../../text/message.ts';
import { LIMITS } from '../limits.ts';
import { quoted } from '../listed.ts';
import { refuseAt, type SourceText } from './source-text.ts';

const UNQUOTED_BRACES = /(?:^|[:,[-] |\[)\{(?:\{|%|item\}|index\})/;
const ODD_SPACE = /^[ -]*(?:[\w-]+:)?[\u00A0\u3000]/;

/** Refuses at the first syntax error, as those after it are mostly its echoes. */
export function parseDocuments(source: SourceText): Document.Parsed[] {
  // The core schema keeps `on` and `no` as text. The library's own test for repeated keys is quadratic.
  const composer = new Composer({ schema: 'core', merge: false, uniqueKeys: false });
  const documents: Document.Parsed[] = [];
  for (const document of composer.compose(tokensOf(source), true, source.text.length)) {
    const [error] = document.errors;
    if (error) refuseAt(source, error.pos[0], causeOf(error, source));
    documents.push(document);
  }
  return documents;
}

/** Feeds the parser by hand, to stop at a limit before anything is built from the text. */
function* tokensOf(source: SourceText): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(source.text)) {
    if (++count > LIMITS.tokens)
      refuseAt(source, parser.offset, msg('definition.tooManyTokens', { limit: LIMITS.tokens }));
    yield* parser.next(lexeme);
    // Beside the collections, the stack may hold the document and a scalar.
    if (parser.stack.length > LIMITS.nesting + 2) {
      refuseAt(source, parser.offset, msg('definition.tooDeep', { limit: LIMITS.nesting }));
    }
  }
  yield* parser.end();
}

function causeOf(error: YAMLError, { text, lines, isJson }: SourceText): Message {
  const { line } = lines.linePos(error.pos[0]);
  const written = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line]);
  if (error.code === 'TAB_AS_INDENT' || (/^ *\t/.test(written) && !isJson)) {
    return msg('definition.tabIndent');
  }
  if (written.startsWith('```')) return msg('definition.codeFence');
  if (/^\s*\/[/*]/.test(written)) return msg('definition.slashComment');
  if (ODD_SPACE.test(written)) return msg('definition.oddSpace');
  if (error.code === 'BLOCK_AS_IMPLICIT_KEY') return msg('definition.quoteColon');
  if (UNQUOTED_BRACES.test(written)) return msg('definition.quoteBraces');
  return msg('definition.yamlSyntax', { detail: quoted(error.message) });
}
