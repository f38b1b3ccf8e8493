import { createElement, type ReactNode } from 'react';
import type { Block, Span } from '../../../views/card.ts';
import { Code } from '../../common/code.tsx';
import { fullTime } from '../../lib/format.ts';
import styles from './run.module.css';

/** Blocks and spans have no identity but their place, so they are passed as children that need no keys. */
export function Briefing({ blocks }: { blocks: readonly Block[] }): ReactNode {
  return createElement('div', { className: styles.briefing }, ...blocks.map(blockOf));
}

function blockOf(block: Block): ReactNode {
  if (block.type === 'code') return block.text && <Code>{block.text}</Code>;
  if (block.type !== 'text') return null;
  return createElement('p', { className: styles.prose }, ...block.spans.map(spanOf));
}

function spanOf(span: Span): ReactNode {
  if (typeof span === 'string') return span;
  if ('person' in span) return span.person;
  if ('time' in span) return fullTime(new Date(span.time).toISOString());
  if ('url' in span) return <a href={span.url}>{span.text}</a>;
  return span.style === 'bold' ? <strong>{span.text}</strong> : <code>{span.text}</code>;
}
