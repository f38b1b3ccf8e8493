import { isJsonObject, type Json, type JsonObject } from '../../core/json.ts';
import type { Step } from '../../definition/schema/steps.ts';
import { innerSteps, withInnerSteps } from '../../definition/tree.ts';
import { definitionOf, type PinnedRun, placeOf } from '../../engine/plan.ts';
import { previewOf } from '../../engine/preview.ts';
import { stateOf } from '../../engine/run-state.ts';
import { inRound, scopeOf } from '../../engine/scope.ts';
import { ExpressionError, renderValue, type Scope } from '../../expression/index.ts';
import { shorten } from '../../text/shorten.ts';
import type { Block } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { targetOf } from './preview.ts';
import { bold, code, footnote, joined, oneLine, paragraph, phrase, say } from './words.ts';

const MOST_SHOWN = 6;
const DETAIL_LENGTH = 500;

interface Upcoming {
  step: Step;
  scope: Scope;
  isInner: boolean;
  forFirstItem: boolean;
  /** Of a loop that is under way: the items after the present one. */
  itemsLeft?: Json[];
}

/** What an approval lets through: the steps after it, then those after the call in each run that waits above. */
export function upcomingBlocks(
  pinned: PinnedRun,
  approval: string,
  callers: readonly PinnedRun[],
  context: ViewContext,
): Block[] {
  const stretches = [pinned, ...callers].map((member, index, chain) => {
    const calledId = chain[index - 1]?.run.header.id;
    const at = index === 0 ? approval : member.run.children.find(({ id }) => id === calledId)?.step;
    const heading =
      index === 0
        ? say(context, 'views.next')
        : say(context, 'views.nextInCaller', { name: oneLine(definitionOf(member).name, 60) });
    return { heading, steps: at === undefined ? [] : upcomingIn(member, at, context) };
  });
  const all = stretches.flatMap(({ steps }) => steps);
  if (all.length === 0) return [footnote(say(context, 'views.nothingNext'))];

  const shown = new Set(all.slice(0, MOST_SHOWN));
  const count = all.length - shown.size;
  const blocks = stretches.flatMap(({ heading, steps }) => {
    const described = steps.filter((next) => shown.has(next)).flatMap((next) => describe(next, context));
    return described.length > 0 ? [paragraph(bold(heading)), ...described] : [];
  });
  return [...blocks, footnote(count > 0 && say(context, 'views.laterSteps', { count }))];
}

function upcomingIn(pinned: PinnedRun, name: string, context: ViewContext): Upcoming[] {
  const { step, siblings, parent } = placeOf(pinned, name);
  const later = siblings.slice(siblings.indexOf(step) + 1);
  const scope = withoutUnsettled(scopeOf({ ...pinned, ...context }, name), [step, ...later]);
  return [
    ...later.flatMap((next) => expand(next, scope)),
    ...(parent ? [...laterRounds(pinned, parent, scope), ...upcomingIn(pinned, parent.name, context)] : []),
  ].filter(({ step: next }) => next.type !== 'set');
}

function laterRounds({ run }: PinnedRun, step: Step, scope: Scope): Upcoming[] {
  const { loop } = stateOf(run, step);
  const itemsLeft = loop?.items.slice(loop.round + 1) ?? [];
  return itemsLeft.length > 0 ? [{ step, scope, isInner: false, forFirstItem: false, itemsLeft }] : [];
}

/** What these steps are yet to write stays as written: its value of today would mislead the approver. */
function withoutUnsettled(scope: Scope, steps: readonly Step[]): Scope {
  const all = withInnerSteps(steps);
  const without = (values: Json | undefined, names: string[]): JsonObject =>
    Object.fromEntries(
      Object.entries(isJsonObject(values) ? values : {}).filter(([key]) => !names.includes(key)),
    );
  const assigned = all.flatMap((step) => (step.type === 'set' ? Object.keys(step.vars) : []));
  const unfinished = all.map(({ name }) => name);
  const { ctx, steps: outputs } = scope.names;
  return {
    ...scope,
    names: { ...scope.names, ctx: without(ctx, assigned), steps: without(outputs, unfinished) },
  };
}

function expand(step: Step, scope: Scope): Upcoming[] {
  const first = step.type === 'for_each' ? firstItem(step.items, scope) : undefined;
  const inside = first === undefined ? scope : inRound(scope, first, 0);
  return [
    { step, scope, isInner: false, forFirstItem: first !== undefined },
    ...innerSteps(step).map((inner) => ({ step: inner, scope: inside, isInner: true, forFirstItem: false })),
  ];
}

function firstItem(written: Json, scope: Scope): Json | undefined {
  try {
    const items = renderValue(written, scope);
    return Array.isArray(items) ? items[0] : undefined;
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

function describe(
  { step, scope, isInner, forFirstItem, itemsLeft }: Upcoming,
  context: ViewContext,
): Block[] {
  if (itemsLeft) {
    const again = phrase(context, 'views.laterItems', {
      count: itemsLeft.length,
      items: code(oneLine(itemsLeft, 200)),
    });
    return [paragraph(joined([['• ', bold(step.name)], step.type, again]))];
  }
  const preview = previewOf(step, scope);
  const line = joined([
    [isInner ? '↳ ' : '• ', bold(step.name)],
    step.type,
    targetOf(preview, context),
    step.if !== undefined && phrase(context, 'views.onlyIf', { condition: code(oneLine(step.if, 100)) }),
    step.type === 'branch' && say(context, 'views.mayJump'),
    forFirstItem && say(context, 'views.forFirstItem'),
  ]);
  return [paragraph(line), { type: 'code', text: shorten(preview.detail ?? '', DETAIL_LENGTH) }];
}
