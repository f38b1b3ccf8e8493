import { placedSteps } from '../../definition/tree.ts';
import type { RunFamily } from '../../engine/family.ts';
import { definitionOf, type PinnedRun } from '../../engine/plan.ts';
import { childrenOf, stateOf } from '../../engine/run-state.ts';
import type { ViewContext } from '../context.ts';
import { targetOf } from './preview.ts';
import { bold, code, joined, type Line, oneLine, say } from './words.ts';

const MOST_SHOWN = 5;

/** By id. */
export type Called = ReadonlyMap<string, PinnedRun>;

/** The runs that a test run has called and waited for, at any depth. Its family holds only the unfinished ones. */
export async function calledInTest(
  { run, children }: RunFamily,
  read: (id: string) => Promise<RunFamily | undefined>,
): Promise<Called> {
  if (run.header.mode !== 'test') return new Map();
  const finished = run.children
    .filter(({ kind, ended }) => kind === 'sync' && ended && ended.status !== 'refused')
    .map(({ id }) => read(id));
  const all = [...children, ...(await Promise.all(finished))].filter((child) => child !== undefined);
  const deeper = await Promise.all(all.map((child) => calledInTest(child, read)));
  return new Map([
    ...all.map((child) => [child.run.header.id, child] as const),
    ...deeper.flatMap((runs) => [...runs]),
  ]);
}

/** What a test run would have sent, most recent last. */
export function rehearsedLines(pinned: PinnedRun, called: Called, context: ViewContext): Line[] {
  const lines = unsent(pinned, called, context, '');
  if (lines.length === 0) return [];
  const count = lines.length - MOST_SHOWN;
  return [
    [bold(say(context, 'views.wouldHaveSent'))],
    count > 0 ? [say(context, 'views.earlierSteps', { count })] : [],
    ...lines.slice(-MOST_SHOWN),
  ];
}

function unsent(pinned: PinnedRun, called: Called, context: ViewContext, path: string): Line[] {
  return placedSteps(definitionOf(pinned)).flatMap(({ step }) => {
    const name = path + step.name;
    if (step.type === 'call') {
      return childrenOf(pinned.run, step)
        .flatMap(({ id }) => called.get(id) ?? [])
        .flatMap((child) => unsent(child, called, context, `${name} › `));
    }
    const { rehearsed, preview } = stateOf(pinned.run, step);
    if (!rehearsed || !preview) return [];
    const detail = preview.detail && code(oneLine(preview.detail, 160));
    return [joined([name, targetOf(preview, context), detail])];
  });
}
