import { type Document, isScalar, LineCounter } from 'yaml';
import type { Json } from '../core/json.ts';
import { type Problem, Refusal } from '../core/refusal.ts';
import { msg } from '../text/message.ts';
import { LIMITS } from './limits.ts';
import { listed } from './listed.ts';
import { offsetOf } from './reading/locate.ts';
import { parseDocuments } from './reading/parse.ts';
import { problemAt, refuseAt, type SourceText, unreadable } from './reading/source-text.ts';
import { toJson } from './reading/to-json.ts';
import { bytesOf } from './size.ts';
import { structureProblems } from './structure.ts';

export interface ReadDocument {
  value: Json;
  /** Adds the line and column at which the problem's path is written. */
  locate(problem: Problem): Problem;
}

/** Reads YAML or JSON. Empty documents, such as the one after a trailing `---`, are left out. */
export function readDocuments(text: string): ReadDocument[] {
  const source = sourceText(text);
  const problems: Problem[] = [];
  const documents = parseDocuments(source)
    .filter((document) => !isEmpty(document))
    .map(
      (document): ReadDocument => ({
        value: toJson(document.contents, source, problems),
        locate: (problem) => problemAt(source, offsetOf(document, problem.path), problem),
      }),
    );
  const unsafe = documents.flatMap(({ value, locate }) => listed(structureProblems(value)).map(locate));
  if (problems.length + unsafe.length > 0) throw unreadable([...problems, ...unsafe]);
  return documents;
}

export function readDocument(text: string): ReadDocument {
  const [first, second] = readDocuments(text);
  if (!first) throw unreadable([{ path: [], message: msg('definition.noDocument'), line: 1, column: 1 }]);
  if (second) throw unreadable([second.locate({ path: [], message: msg('definition.severalDocuments') })]);
  return first;
}

function sourceText(text: string): SourceText {
  if (text.length > LIMITS.fileBytes || bytesOf(text) > LIMITS.fileBytes) {
    const message = msg('definition.fileTooLarge', { limit: LIMITS.fileBytes });
    throw new Refusal('too_large', message, [{ path: [], message, line: 1, column: 1 }]);
  }
  const plain = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const source = { text: plain, lines: new LineCounter(), isJson: /^\s*[{[][\s{[]*"/.test(plain) };
  source.lines.addNewLine(0);
  for (const { index } of source.text.matchAll(/\n/g)) source.lines.addNewLine(index + 1);
  const garbled = source.text.search(/[\0\uFFFD]/);
  if (garbled >= 0) refuseAt(source, garbled, msg('definition.notUtf8'));
  return source;
}

function isEmpty({ contents }: Document.Parsed): boolean {
  return contents === null || (isScalar(contents) && contents.source === '');
}
