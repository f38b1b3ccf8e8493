import type { Step } from '../../definition/schema/steps.ts';
import { innerSteps } from '../../definition/tree.ts';
import type { RunFamily } from '../../engine/family.ts';
import { cleanupSteps, definitionOf, mainSteps, type PinnedRun } from '../../engine/plan.ts';
import { childrenOf, stateOf } from '../../engine/run-state.ts';
import { hasEnded, isBehind, type StepState, type StepStatus } from '../../engine/step-state.ts';
import { labelOf } from '../../engine/steps/for-each.ts';
import type { ViewContext } from '../context.ts';
import { bold, code, INDENT, joined, type Line, nameOf, oneLine, phrase, say } from './words.ts';

const ICONS: Record<StepStatus, string> = {
  pending: '▫️',
  running: '▶️',
  waiting_child: '▶️',
  completed: '✅',
  failed: '❌',
  skipped: '⏭️',
  awaiting_approval: '✋',
  awaiting_input: '💬',
  cancelled: '⏹️',
};

/** How many steps of a list are shown: at the top, inside a step, and deeper still. */
const SHOWN_AT_DEPTH = [8, 4, 2];
const MOST_FAILED = 3;

/** The steps around where the run is, with what goes on inside that one, and any that failed on the way. */
export function stepLines(family: RunFamily, context: ViewContext, depth = 0): Line[] {
  const cleanup = cleanupSteps(family).filter((step) => stateOf(family.run, step).attempt > 0);
  return [
    ...listLines(family, mainSteps(family), context, depth),
    ...(cleanup.length > 0 ? [indented([bold(say(context, 'views.cleanup'))], depth)] : []),
    ...listLines(family, cleanup, context, Math.max(depth, 1)),
  ];
}

/** "item 2 of 5: web-2", or "attempt 2 of 3". */
export function roundOf({ run }: PinnedRun, step: Step | undefined, context: ViewContext): Line | undefined {
  if (!step) return undefined;
  const { cutAt, loop = cutAt } = stateOf(run, step);
  if (!loop) return undefined;
  const round = loop.round + 1;
  if (step.type === 'retry_loop') return [say(context, 'views.round', { round, of: step.max_attempts })];
  const item = code(oneLine(labelOf(loop.items[loop.round]), 60));
  return phrase(context, 'views.item', { round, of: loop.items.length, item });
}

/** Counted within the round, unlike the `attempt` that buttons name. */
export function attemptOf({ starts, automaticRetries }: StepState, context: ViewContext): string | undefined {
  const attempt = starts > 1 ? say(context, 'views.attempt', { attempt: starts }) : undefined;
  if (automaticRetries === 0) return attempt;
  const retries = say(context, 'views.automaticRetries', { count: automaticRetries });
  return attempt ? `${attempt} · ${retries}` : retries;
}

/** Where a list is, or where it stopped. */
export function positionIn({ run }: PinnedRun, steps: readonly Step[]): number {
  const states = steps.map((step) => stateOf(run, step));
  const at = states.findIndex(
    (state) => !isBehind(state) || state.status === 'cancelled' || state.skipReason === 'ended',
  );
  return at < 0 ? steps.length : at;
}

function listLines(family: RunFamily, steps: readonly Step[], context: ViewContext, depth: number): Line[] {
  const size = SHOWN_AT_DEPTH[depth] ?? 1;
  const from = Math.max(0, Math.min(positionIn(family, steps) - Math.floor(size / 2), steps.length - size));
  const failed = steps
    .slice(0, from)
    .filter((step) => stateOf(family.run, step).error)
    .slice(-MOST_FAILED);
  const [earlier, later] = [from - failed.length, steps.length - from - size];
  const linesOf = (step: Step): Line[] => [
    indented(stepLine(family, step, context), depth),
    ...innerLines(family, step, context, depth + 1),
  ];
  return [
    ...(earlier > 0 ? [indented([say(context, 'views.earlierSteps', { count: earlier })], depth)] : []),
    ...[...failed, ...steps.slice(from, from + size)].flatMap(linesOf),
    ...(later > 0 ? [indented([say(context, 'views.laterSteps', { count: later })], depth)] : []),
  ];
}

/** The run ended in the middle of it. The engine calls that skipped, which would read as "never ran". */
function wasCutShort({ status, skipReason, startedAt }: StepState): boolean {
  return status === 'cancelled' || (skipReason === 'ended' && startedAt !== undefined);
}

function stepLine(pinned: PinnedRun, step: Step, context: ViewContext): Line {
  const state = stateOf(pinned.run, step);
  const isCurrent = wasCutShort(state) || (state.status !== 'pending' && !isBehind(state));
  const icon = state.rehearsed ? '🧪' : ICONS[wasCutShort(state) ? 'cancelled' : state.status];
  return joined([
    [`${icon} `, isCurrent ? bold(step.name) : step.name],
    roundOf(pinned, step, context),
    isCurrent && state.preview?.target && code(oneLine(state.preview.target, 80)),
    isCurrent && attemptOf(state, context),
    remarkOn(step, state, context),
  ]);
}

function remarkOn(step: Step, state: StepState, context: ViewContext): Line | undefined {
  const { status, wakeAt, lastAct, question, skipReason } = state;
  if (wakeAt !== undefined && state.retrying)
    return phrase(context, 'views.retriesAt', { time: { time: wakeAt } });
  if (wakeAt !== undefined && step.type === 'wait')
    return phrase(context, 'views.waitsUntil', { time: { time: wakeAt } });
  if (status === 'running' && state.polls) return [say(context, 'views.polls', { count: state.polls })];
  if (skipReason === 'on_failure') return [say(context, 'views.skippedAfterFailing')];
  if (skipReason === 'person' && lastAct)
    return phrase(context, 'views.skippedBy', { by: nameOf(context, lastAct.by) });
  if (state.blemished)
    return [say(context, step.type === 'call' ? 'views.failedInCall' : 'views.itemSkipped')];
  if (status !== 'completed' || step.type !== 'approval' || !question) return undefined;
  if (question.approvals.length < step.quorum) return [say(context, 'views.approvedByExpiry')];
  const people = question.approvals.map(({ by }) => ({ person: by }));
  return phrase(context, 'views.approvedBy', { by: joined(people, ', ') });
}

function innerLines(family: RunFamily, step: Step, context: ViewContext, depth: number): Line[] {
  const state = stateOf(family.run, step);
  if (wasCutShort(state) && step.type === 'for_each')
    return listLines(family, innerSteps(step), context, depth);
  if (state.status === 'pending' || isBehind(state)) return [];
  if (step.type === 'parallel') {
    return step.branches.map(({ name, steps }, index) => {
      const link = childrenOf(family.run, step).find(({ branch }) => branch === index);
      const branch = family.children.find(({ run }) => run.header.id === link?.id) ?? family;
      const at = steps[Math.min(positionIn(branch, steps), steps.length - 1)];
      return indented(joined([name, at && stepLine(branch, at, context)], ': '), depth);
    });
  }
  if (step.type !== 'call') return hasEnded(state) ? [] : listLines(family, innerSteps(step), context, depth);
  return family.children.flatMap((child) => [
    indented([childName(child, context)], depth),
    ...stepLines(child, context, depth),
  ]);
}

export function childName(child: PinnedRun, context: ViewContext): string {
  const { number } = child.run.header;
  const name = say(context, 'views.child', { name: oneLine(definitionOf(child).name, 60), number });
  return child.run.status === 'queued' ? `${name} · ${say(context, 'views.status_queued')}` : name;
}

function indented(line: Line, depth: number): Line {
  return depth > 0 ? [INDENT.repeat(depth), ...line] : line;
}
