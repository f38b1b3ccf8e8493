import { decodeHTMLStrict } from 'entities';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { shorten } from '../../text/shorten.ts';
import { type Block, type Span, spanText } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { bold, code, footnote, INDENT, joined, type Line, paragraph, say } from '../../views/run/words.ts';

const KNOWLEDGE_LENGTH = 2500;
const MOST_BLOCKS = 25;

/** A line of prose, or a block of code. */
type Piece = Line | Block;

/** The start of a runbook's Markdown, in the few styles that a card has. A link shows where it leads. */
export function knowledgeBlocks(view: ViewContext, markdown: string): Block[] {
  if (markdown === '') return [];
  const blocks = gathered(piecesOf(Lexer.lex(shorten(markdown, KNOWLEDGE_LENGTH)), 0));
  const isCut = markdown.length > KNOWLEDGE_LENGTH || blocks.length > MOST_BLOCKS;
  return [
    paragraph(bold(say(view, 'chat.knowledgeTitle'))),
    ...blocks.slice(0, MOST_BLOCKS),
    footnote(isCut && say(view, 'chat.knowledgeCut')),
  ];
}

/** The lines between two blocks of code make one paragraph. */
function gathered(pieces: Piece[]): Block[] {
  const blocks: Block[] = [];
  for (const piece of pieces) {
    const last = blocks.at(-1);
    if (!Array.isArray(piece)) blocks.push(piece);
    else if (last?.type === 'text') last.spans.push('\n', ...piece);
    else blocks.push(paragraph(piece));
  }
  return blocks;
}

function piecesOf(tokens: Token[], depth: number): Piece[] {
  return known(tokens).flatMap((token): Piece[] => {
    switch (token.type) {
      case 'space':
      case 'checkbox':
        return [];
      case 'code':
        return [{ type: 'code', text: token.text }];
      case 'heading':
        return [[boldOf(token.tokens)]];
      case 'blockquote':
        return piecesOf(token.tokens, depth);
      case 'list':
        return token.items.flatMap((item, index) =>
          itemOf(item, token.start === '' ? '•' : `${token.start + index}.`, depth),
        );
      case 'table':
        return [token.header, ...token.rows].map((row) =>
          joined(
            row.map((cell) => spansOf(cell.tokens)),
            ' | ',
          ),
        );
      default:
        return [spansOf([token])];
    }
  });
}

function itemOf({ tokens, task, checked }: Tokens.ListItem, bullet: string, depth: number): Piece[] {
  const mark = `${INDENT.repeat(depth)}${bullet} ${task ? `[${checked ? 'x' : ' '}] ` : ''}`;
  const [first = [], ...rest] = piecesOf(tokens, depth + 1);
  return Array.isArray(first) ? [[mark, ...first], ...rest] : [[mark], first, ...rest];
}

function spansOf(tokens: Token[]): Line {
  return known(tokens).flatMap((token): Span | Line => {
    switch (token.type) {
      case 'checkbox':
        return [];
      case 'codespan':
        return code(token.text);
      case 'strong':
        return boldOf(token.tokens);
      case 'escape':
        return token.text;
      case 'link':
        return token.text === token.href ? token.href : [...spansOf(token.tokens), ` (${token.href})`];
      case 'paragraph':
      case 'em':
      case 'text':
        return token.tokens ? spansOf(token.tokens) : decodeHTMLStrict(token.raw);
      default:
        // Struck-out words keep their marks, or they would read as if they held.
        return token.raw.replace(/\n+$/, '\n');
    }
  });
}

function boldOf(tokens: Token[]): Span {
  return bold(spansOf(tokens).map(spanText).join(''));
}

/** Only an extension makes any other kind, and there is none. */
function known(tokens: Token[]): MarkedToken[] {
  return tokens as MarkedToken[];
}
