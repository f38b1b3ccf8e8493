import { placesByName } from '../../definition/tree.ts';
import { type RunFamily, waitingMember } from '../../engine/family.ts';
import { definitionOf, type PinnedRun, placeOf } from '../../engine/plan.ts';
import { stateOf, type Wait } from '../../engine/run-state.ts';
import { type ActionName, hasEnded, type LoopState } from '../../engine/step-state.ts';
import { labelOf } from '../../engine/steps/for-each.ts';
import { type Message, msg } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import { remediesOf } from '../../views/run/buttons.ts';
import { paragraph, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import { keep } from '../notes.ts';
import type { Target, Visit } from '../visit.ts';
import { firstName, holdsBack, pointsAtItem, runsMentioned } from '../words/doubts.ts';
import { echo, folded } from '../words/typed.ts';
import { titled } from './notice.ts';
import { carrying, choicesOf, offers } from './run-buttons.ts';
import { entryOf } from './run-entries.ts';

interface Typed {
  action: ActionName;
  comment: string;
  /** The thread gave the run, and the words did not. */
  isImplied: boolean;
}

/**
 * Any words may be a comment, so those that may mean something else get buttons in place of the act.
 * A wrong guess then costs one press.
 */
export async function askIfInDoubt(visit: Visit, target: Target, typed: Typed): Promise<Reply | undefined> {
  const { services, view } = visit;
  const family = await services.runs.get(target.caller, target.run);
  const member = waitingMember(family);
  const wait = member?.run.wait;
  const choices = choicesOf(view, family);
  // An act that has no button is refused, and the refusal says why.
  if (!wait || !offers(choices, typed.action)) return undefined;
  const aboutItem = itemMeant(member, wait, typed);
  const doubt =
    otherRunMeant(family, typed) ??
    (await gateSkipped(visit, target, member, wait, typed)) ??
    heldBack(typed) ??
    aboutItem ??
    callersItemMeant(family, member, wait, typed) ??
    otherStepMeant(family, member, wait, typed);
  if (!doubt) return undefined;
  const note = typed.comment ? await keep(visit, 'comment', typed.comment) : undefined;
  const buttons = carrying(note, aboutItem ? ['skip', 'skip_item'] : [typed.action], choices);
  const blocks = [paragraph(translate(doubt, view.locale)), ...entryOf(visit, family, buttons)];
  return titled(say(view, 'chat.doubtTitle'), blocks, 'attention');
}

function otherRunMeant({ run }: RunFamily, { comment, isImplied }: Typed): Message | undefined {
  const { number } = run.header;
  const other = runsMentioned(comment).find((mentioned) => mentioned !== number);
  return isImplied && other !== undefined ? msg('chat.doubtRun', { number, other }) : undefined;
}

/** As the button does. A `skip` that was typed for a failed step may arrive when the run has gone on to an approval. */
async function gateSkipped(
  { services }: Visit,
  { caller, run }: Target,
  member: PinnedRun,
  wait: Wait,
  { action }: Typed,
): Promise<Message | undefined> {
  if (action !== 'skip' || placeOf(member, wait.step).step.type !== 'approval') return undefined;
  await services.preflight.act(caller, run, { action });
  return msg('chat.doubtGate', { step: wait.step });
}

function heldBack({ action, comment }: Typed): Message | undefined {
  return holdsBack(action, comment) ? msg('chat.doubtHeldBack', { comment: echo(comment) }) : undefined;
}

/** Taken for a comment, the item in `skip web-2` would have web-2 restarted although it was never drained. */
function itemMeant(member: PinnedRun, wait: Wait, { action, comment }: Typed): Message | undefined {
  const { parent } = placeOf(member, wait.step);
  const loop = parent && stateOf(member.run, parent).loop;
  if (!loop || !remediesOf(member, wait).includes('skip_item')) return undefined;
  const [item, named] = [labelOf(loop.items[loop.round]), firstName(comment)];
  const namesItem = hasItem(loop, named);
  const isDoubtful =
    (action === 'skip' && (namesItem || pointsAtItem(comment))) ||
    (action === 'skip_item' && namesItem && folded(item) !== named);
  return isDoubtful ? msg('chat.doubtItem', { step: wait.step, item: echo(item) }) : undefined;
}

/** The same, where the loop is in a runbook that called the one which waits. No button skips that item. */
function callersItemMeant(
  family: RunFamily,
  member: PinnedRun,
  wait: Wait,
  { action, comment }: Typed,
): Message | undefined {
  if (action !== 'skip') return undefined;
  const loop = loopsAround(family, member).find(
    (each) => hasItem(each, firstName(comment)) || pointsAtItem(comment),
  );
  return (
    loop && msg('chat.doubtCallersItem', { step: wait.step, item: echo(labelOf(loop.items[loop.round])) })
  );
}

/** The `for_each` loops that are under way in a member's callers, innermost first. */
function loopsAround(family: RunFamily, member: PinnedRun): LoopState[] {
  if (family === member) return [];
  const own = [...family.run.steps.values()].flatMap((state) =>
    state.loop?.items.length && !hasEnded(state) ? [state.loop] : [],
  );
  return [...family.children.flatMap((child) => loopsAround(child, member)), ...own];
}

function hasItem({ items }: LoopState, name: string | undefined): boolean {
  return items.some((item) => folded(labelOf(item)) === name);
}

/** Taken for a comment, the name in `retry drain` would have another step than `drain` sent again. */
function otherStepMeant(
  family: RunFamily,
  member: PinnedRun,
  { step: waiting }: Wait,
  { action, comment }: Typed,
): Message | undefined {
  const typed = firstName(comment);
  if ((action !== 'retry' && action !== 'skip') || folded(waiting) === typed) return undefined;
  const named = [member, family]
    .flatMap((pinned) => [...placesByName(definitionOf(pinned)).keys()])
    .find((name) => folded(name) === typed);
  return named === undefined ? undefined : msg('chat.doubtStep', { word: action, waiting, named });
}
