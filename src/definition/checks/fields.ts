import { JSONPathError } from 'json-p3';
import { type Message, type MessageKey, msg } from '../../text/message.ts';
import { isTemplated } from '../aws/templated.ts';
import { tooBig } from '../complaints.ts';
import { jsonPaths } from '../json-path.ts';
import { LIMITS } from '../limits.ts';
import { quoted } from '../listed.ts';
import { builtInFields, namedFields } from '../outputs.ts';
import type { Step } from '../schema/steps.ts';
import { type Findings, type Path, problem, type Subject, under } from './rule.ts';

const paths = jsonPaths();

/** Extracts, the names of outputs, and fields in which text must be a template that gives a list or map. */
export function* checkFields({ places }: Subject): Findings {
  for (const { step, path } of places) {
    yield* under(path, checkOutputs(step));
    yield* under(path, checkCollections(step));
  }
}

function* checkOutputs(step: Step): Findings {
  // A fleet's extracts go into each of its results, beside the instance's id.
  const builtIn = [...builtInFields(step), ...('targets' in step && step.targets ? ['instance'] : [])];
  for (const name of namedFields(step).filter((field) => builtIn.includes(field))) {
    yield problem(
      [step.type === 'ask' ? 'fields' : 'extract', name],
      msg('definition.builtInField', { name }),
    );
  }
  for (const [name, query] of Object.entries('extract' in step ? step.extract : {})) {
    const fault = jsonPathFault(query);
    if (fault) yield problem(['extract', name], fault);
  }
}

function jsonPathFault(query: string): Message | undefined {
  // The parser recurses, so its input is kept short.
  if (query.length > LIMITS.patternLength) return tooBig(query, LIMITS.patternLength);
  try {
    paths.compile(query);
    return undefined;
  } catch (error) {
    if (!(error instanceof JSONPathError)) throw error;
    return msg('definition.badJsonPath', { detail: quoted(error.message) });
  }
}

function* checkCollections(step: Step): Findings {
  if (step.type === 'for_each') yield* needsTemplate(step.items, ['items'], 'definition.kindList');
  if (step.type === 'aws') yield* needsTemplate(step.params, ['params'], 'definition.kindMap');
  if (step.type !== 'ask') return;
  for (const [name, { choices }] of Object.entries(step.fields)) {
    yield* needsTemplate(choices, ['fields', name, 'choices'], 'definition.kindList');
  }
}

function* needsTemplate(value: unknown, path: Path, kind: MessageKey): Findings {
  if (typeof value === 'string' && !isTemplated(value)) {
    yield problem(path, msg('definition.needsTemplate', { expected: msg(kind) }));
  }
}
