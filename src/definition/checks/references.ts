import { ExpressionError, type Reference, usesPlaceholder } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { quoted } from '../listed.ts';
import { referencesOf, type Source, sourcesOf } from '../sources.ts';
import { checkName } from './names-in-scope.ts';
import { type Findings, problem, type Subject, under, warning } from './rule.ts';
import { hasItem, type Reader } from './scope.ts';

const BEFORE_THE_RUN = ['inputs', 'trigger', 'run'];

/** The syntax of every expression and template, and the names that they use. */
export function* checkReferences(subject: Subject): Findings {
  const { lock, tests } = subject.definition;
  for (const placed of subject.places) {
    for (const source of sourcesOf(placed.step)) {
      const reader = { placed, field: source.path[0], key: source.path[1] };
      yield* under(
        placed.path,
        checkSource(source, (reference) => checkName(reference, reader, subject)),
      );
      yield* under([...placed.path, ...source.path], checkPlaceholders(source, reader));
    }
  }
  if (lock) {
    yield* checkSource({ kind: 'template', path: ['lock', 'key'], text: lock.key }, (reference) => {
      const [name = ''] = reference.path;
      if (BEFORE_THE_RUN.includes(name)) return checkName(reference, undefined, subject);
      return [problem([], msg('definition.lockKeyScope', { name: quoted(name) }))];
    });
  }
  for (const [index, test] of tests.entries()) {
    for (const [position, text] of test.expect.that.entries()) {
      const path = ['tests', index, 'expect', 'that', position];
      yield* checkSource({ kind: 'expression', path, text }, (reference) =>
        checkName(reference, undefined, subject),
      );
    }
  }
}

function* checkSource(source: Source, check: (reference: Reference) => Findings): Findings {
  try {
    for (const reference of referencesOf(source)) yield* under(source.path, check(reference));
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    yield problem(source.path, error.reason);
  }
}

/** Outside a loop, or in a bare expression, a placeholder is plain text, which is allowed but seldom meant. */
function* checkPlaceholders({ kind, text }: Source, reader: Reader): Findings {
  const inLoop = hasItem(reader);
  if (inLoop && kind === 'template') return;
  for (const name of ['item', 'index'].filter((placeholder) => usesPlaceholder(text, placeholder))) {
    const written = `{${name}}`;
    if (inLoop) yield warning([], msg('definition.placeholderInExpression', { written, name }));
    else yield warning([], msg('definition.outsideForEach', { name: written }));
  }
}
