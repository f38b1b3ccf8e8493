import { formatPath } from '../../../../core/refusal.ts';
import { isWithin, type Path } from '../document/path.ts';
import type { Outline } from './examine.ts';

export interface Option {
  value: string;
  detail?: string;
}

/** Options that replace the text from `from` to `to`. */
export interface Completion {
  from: number;
  to: number;
  options: Option[];
}

const ROOTS = ['steps.', 'inputs.', 'ctx.'];

/** For the name that ends at the caret. With the path of its field, steps that come later are left out. */
export function completeName(before: string, outline: Outline, field?: Path): Completion | undefined {
  const parts =
    before
      .slice(-200)
      .split(/[^\w.]/)
      .at(-1)
      ?.split('.') ?? [];
  const typed = parts.pop() ?? '';
  if (parts.length === 0 && typed === '') return undefined;
  const options = membersOf(parts, field ? seenFrom(outline, field) : outline).filter(
    ({ value }) => value.startsWith(typed) && value !== typed,
  );
  return { from: before.length - typed.length, to: before.length, options };
}

export function isInBraces(before: string): boolean {
  const last = (...marks: string[]): number => Math.max(...marks.map((mark) => before.lastIndexOf(mark)));
  return last('{{', '{%') > last('}}', '%}');
}

/** The steps that a field can name: the others in its own step's list. */
export function siblingSteps({ steps }: Outline, field: Path): Option[] {
  const own = steps.findLast(({ path }) => holds(path, field));
  const list = String(own?.path.slice(0, -1));
  return steps
    .filter((step) => step !== own && String(step.path.slice(0, -1)) === list)
    .map(({ name, type }) => ({ value: name, detail: type }));
}

/** The steps that have run when a field is read. `until` and `collect` come after their own step's work. */
function seenFrom(outline: Outline, field: Path): Outline {
  const at = outline.steps.findLastIndex(({ path }) => holds(path, field));
  const own = outline.steps[at];
  const readsAfter = own && ['until', 'collect', 'vars'].includes(String(field[own.path.length]));
  const steps = outline.steps.filter(({ path }, index) =>
    readsAfter && holds(own.path, path) ? true : index < at && !holds(path, field),
  );
  return { ...outline, steps };
}

function membersOf([root, name, ...deeper]: string[], { inputs, steps }: Outline): Option[] {
  const named = (names: readonly string[]): Option[] => [...new Set(names)].map((value) => ({ value }));
  if (root === undefined) return named(ROOTS);
  if (root === 'steps' && name === undefined) {
    // A hyphen would read as minus.
    const usable = steps.filter((step) => /^[A-Za-z_]\w*$/.test(step.name));
    return [
      ...new Map(usable.map((step) => [step.name, { value: `${step.name}.`, detail: step.type }])).values(),
    ];
  }
  if (root === 'steps' && deeper.length === 0)
    return named(steps.find((step) => step.name === name)?.outputs ?? []);
  if (name !== undefined) return [];
  if (root === 'inputs') return named(inputs);
  return root === 'ctx' ? named(steps.flatMap(({ variables }) => variables)) : [];
}

function holds(outer: Path, inner: Path): boolean {
  return isWithin(formatPath(inner), formatPath(outer));
}
