import { own } from '../../core/json.ts';
import type { Reference } from '../../expression/index.ts';
import { type Message, msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { unknownInput } from '../inputs.ts';
import { joined, quoted, withHint } from '../listed.ts';
import { builtInFields, namedFields, RUN_FIELDS } from '../outputs.ts';
import type { PlacedStep } from '../tree.ts';
import { connectionsFor } from './connections.ts';
import { type Findings, ofType, problem, type Subject, unknownStep, warning } from './rule.ts';
import { absenceOf, hasItem, type Reader } from './scope.ts';

/** Without a reader, the expression belongs to no step, and the order of steps doesn't matter to it. */
type NameCheck = (reference: Reference, reader: Reader | undefined, subject: Subject) => Findings;

const ROOTS: Readonly<Record<string, NameCheck>> = {
  inputs: checkInput,
  steps: checkOutput,
  ctx: checkVariable,
  run: checkMember,
  trigger: checkMember,
  item: checkItem,
  index: checkItem,
  secrets: checkSecret,
};

const MEMBERS: Readonly<Record<string, readonly string[]>> = {
  run: RUN_FIELDS,
  trigger: ['type', 'channel', 'alert', 'scheduled_for'],
  'trigger.channel': ['id', 'name'],
  'trigger.alert': ['name', 'severity', 'labels', 'annotations', 'fingerprint', 'payload'],
};

const SENT_TO_THE_ORIGIN: readonly Reader['field'][] = ['url', 'query', 'headers', 'body'];

/** A variable or an output's field that looks missing is only a warning: if it is read, its step fails and names it. */
export function checkName(reference: Reference, reader: Reader | undefined, subject: Subject): Findings {
  const [root = ''] = reference.path;
  const check = own(ROOTS, root);
  if (check) return check(reference, reader, subject);
  const roots = Object.keys(ROOTS);
  const unknown = msg('definition.unknownName', { name: quoted(root) });
  const report = reference.guarded ? warning : problem;
  if (subject.byName.has(root) || Object.hasOwn(subject.definition.inputs, root)) {
    const suggestion = `${subject.byName.has(root) ? 'steps' : 'inputs'}.${root}`;
    return [report([], msg('core.didYouMean', { problem: unknown, suggestion }))];
  }
  return [report([], withHint(unknown, root, roots, msg('definition.knownNames', { names: joined(roots) })))];
}

function* checkInput(
  { path: [, name] }: Reference,
  _: unknown,
  { definition: { inputs } }: Subject,
): Findings {
  if (name !== undefined && !Object.hasOwn(inputs, name)) yield problem([], unknownInput(name, inputs));
}

function* checkOutput({ path, guarded }: Reference, reader: Reader | undefined, subject: Subject): Findings {
  const [, name, field] = path;
  if (name === undefined) return;
  const writer = subject.byName.get(name);
  if (!writer) {
    yield problem([], unknownStep(name, subject.byName.keys()));
    return;
  }
  const fields = outputsOf(writer, subject);
  if (field !== undefined && fields && !fields.includes(field)) {
    yield warning([], unknownMember(`steps.${name}`, field, fields));
    return;
  }
  const absence = reader && absenceOf(path.slice(0, 3).join('.'), writer, reader, subject);
  if (!absence || (guarded && absence.kind === 'first_pass')) return;
  // A step that has not run still has a status and an error.
  const isThere = field === 'status' || field === 'error';
  const canRun = isThere || absence.kind === 'first_pass' || guarded;
  yield (canRun ? warning : problem)([], absence.message);
}

/** Undefined where any field may be there: a call gives its child's variables. */
function outputsOf({ step, path }: PlacedStep, { byName, isDamaged }: Subject): string[] | undefined {
  if (step.type === 'call' || isDamaged(path)) return undefined;
  const polled = step.type === 'wait_until' ? byName.get(step.poll)?.step : step;
  return polled && [...new Set([...builtInFields(step), ...builtInFields(polled), ...namedFields(polled)])];
}

function* checkVariable(
  { path: [, name], guarded }: Reference,
  reader: Reader | undefined,
  subject: Subject,
): Findings {
  if (name === undefined || (reader && isSetJustAbove(name, reader))) return;
  const setters = ofType(subject, 'set');
  const writers = setters.filter(({ step }) => Object.hasOwn(step.vars, name));
  if (writers.length === 0) {
    const unknown = msg('definition.unknownVariable', { name: quoted(name) });
    // A guard says that the author expects it to be missing, so there is no typo to look for.
    const names = guarded ? [] : setters.flatMap(({ step }) => Object.keys(step.vars));
    yield warning([], withSuggestion(unknown, name, names));
    return;
  }
  const absences = writers.map((writer) => reader && absenceOf(`ctx.${name}`, writer, reader, subject));
  const absence = absences.find((found) => found?.kind === 'first_pass') ?? absences[0];
  if (!absence || absences.includes(undefined)) return;
  if (absence.kind !== 'first_pass' || !guarded) yield warning([], absence.message);
}

/** Each variable of a `set` step sees those before it. */
function isSetJustAbove(name: string, { placed: { step }, field, key }: Reader): boolean {
  const names = step.type === 'set' && field === 'vars' ? Object.keys(step.vars) : [];
  return names.slice(0, names.indexOf(String(key))).includes(name);
}

function* checkMember({ path, guarded }: Reference): Findings {
  const report = guarded ? warning : problem;
  for (const [depth, field] of path.slice(1, 3).entries()) {
    const holder = path.slice(0, depth + 1).join('.');
    const fields = own(MEMBERS, holder);
    if (fields && !fields.includes(field)) yield report([], unknownMember(holder, field, fields));
  }
}

function* checkItem({ path: [name = ''] }: Reference, reader: Reader | undefined): Findings {
  if (!reader || !hasItem(reader)) yield problem([], msg('definition.outsideForEach', { name }));
}

function* checkSecret({ path: [, name] }: Reference, reader: Reader | undefined, subject: Subject): Findings {
  const step = reader?.placed.step;
  if (step?.type !== 'http' || step.connection === undefined || !SENT_TO_THE_ORIGIN.includes(reader?.field)) {
    yield problem([], msg('definition.secretsMisplaced'));
  } else if (name === undefined) {
    yield problem([], msg('definition.secretsUnnamed'));
  } else {
    for (const [connection, summary] of connectionsFor(step, subject)) {
      if (summary.type !== 'http' || summary.secret_names.includes(name)) continue;
      const unknown = msg('definition.unknownSecret', { connection, name: quoted(name) });
      yield problem([], withSuggestion(unknown, name, summary.secret_names));
    }
  }
}

function unknownMember(holder: string, field: string, fields: readonly string[]): Message {
  const unknown = msg('definition.unknownMember', { holder, field: quoted(field) });
  return withHint(unknown, field, fields, msg('definition.knownFields', { fields: joined(fields) }));
}
