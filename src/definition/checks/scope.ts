import { type Message, msg } from '../../text/message.ts';
import type { PlacedStep } from '../tree.ts';
import type { Path, Subject } from './rule.ts';

/** The field of a step that reads a value. */
export interface Reader {
  placed: PlacedStep;
  field: string | number | undefined;
  /** Within that field. */
  key?: string | number;
}

interface Absence {
  /** `first_pass`: a loop or a backward jump comes here again once the value's step has run. */
  kind: 'out_of_scope' | 'not_yet' | 'first_pass';
  message: Message;
}

/** Why what `writer` gives is not there for `reader`; undefined if it can be. */
export function absenceOf(
  reference: string,
  writer: PlacedStep,
  reader: Reader,
  subject: Subject,
): Absence | undefined {
  const { placed, field } = reader;
  // These are evaluated after the step's request, or its inner steps.
  const readsAfter = field === 'until' || field === 'collect';
  const container = subject.places.find(({ step }) => step === writer.parent);
  if (container) {
    const params = { reference, container: container.step.name };
    const isInside = isWithin(placed.path, container.path);
    if (container.step.type === 'for_each' && !isInside) {
      return { kind: 'out_of_scope', message: msg('definition.droppedAfterRound', params) };
    }
    if (
      container.step.type === 'parallel' &&
      placed.parent === writer.parent &&
      placed.siblings !== writer.siblings
    ) {
      return { kind: 'out_of_scope', message: msg('definition.inOtherBranch', params) };
    }
    if (container === placed && readsAfter) return undefined;
  }
  if (writer === placed && readsAfter && 'max_wait' in placed.step) return undefined;
  const isEarlier = subject.places.indexOf(writer) < subject.places.indexOf(placed);
  if (isEarlier && !isWithin(placed.path, writer.path)) return undefined;
  const params = { reference, step: writer.step.name };
  return comesRound(writer, placed, subject)
    ? { kind: 'first_pass', message: msg('definition.notOnFirstPass', params) }
    : { kind: 'not_yet', message: msg('definition.notYet', params) };
}

export function hasItem({ placed, field }: Reader): boolean {
  return placed.parent?.type === 'for_each' || field === 'collect';
}

function comesRound(writer: PlacedStep, reader: PlacedStep, { places, byName }: Subject): boolean {
  if (reader.parent?.type === 'retry_loop' && reader.parent === writer.parent) return true;
  return places.some(({ step, path, siblings }) => {
    const target =
      'on_failure' in step && typeof step.on_failure === 'object' && byName.get(step.on_failure.goto);
    if (!target || target.siblings !== siblings) return false;
    const list = path.slice(0, -1);
    const isInStretch = (inner: Path): boolean =>
      isWithin(inner, list) &&
      Number(inner[list.length]) >= Number(target.path.at(-1)) &&
      Number(inner[list.length]) <= Number(path.at(-1));
    return isInStretch(reader.path) && isInStretch(writer.path);
  });
}

function isWithin(path: Path, outer: Path): boolean {
  return outer.every((part, index) => path[index] === part);
}
