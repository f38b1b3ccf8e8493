import { type ReadDocument, readDocuments } from '../../definition/read.ts';

export interface Piece {
  document: ReadDocument;
  /** This document's own text, comments included. A file's pieces, joined, are the file. */
  source: string;
  /** Among the documents of its file, from 0. */
  position: number;
}

const MARKER = /^(---|\.\.\.)(\s|$)/;

export function splitDocuments(written: string): Piece[] {
  const documents = readDocuments(written);
  const lines = plainText(written).split(/(?<=\n)/);
  const starts = documents.map(({ locate }, index) => {
    if (index === 0) return 0;
    let start = (locate({ path: [], message: { key: 'definition.noDocument' } }).line ?? 1) - 1;
    while (start > 0 && !MARKER.test(lines[start] ?? '')) start--;
    return start;
  });
  return documents.map((document, index) => ({
    document,
    position: index,
    source: lines.slice(starts[index], starts[index + 1]).join(''),
  }));
}

/** The same on every system, so that a checkout on Windows is no change. */
export function plainText(written: string): string {
  return written.replace(/\r\n?/g, '\n');
}
