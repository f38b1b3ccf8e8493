import { isCredentialName, MASK } from '../../core/credentials.ts';
import { isJsonObject, own } from '../../core/json.ts';
import { placedSteps } from '../../definition/tree.ts';
import { type RunFamily, waitingMember } from '../../engine/family.ts';
import { definitionOf, mainSteps, type PinnedRun } from '../../engine/plan.ts';
import { isFinal, stateOf } from '../../engine/run-state.ts';
import { awaitsPerson, hasEnded } from '../../engine/step-state.ts';
import { shorten } from '../../text/shorten.ts';
import type { Block, Button, Card } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { fitCard } from '../fit.ts';
import { cancelButton, logsButton, waitButtons } from './buttons.ts';
import { failsAtLine } from './deadline.ts';
import { STATUS_LOOKS, summaryOf, titleOf } from './identity.ts';
import { type Called, rehearsedLines } from './rehearsal.ts';
import { approvalsSoFar, whoDecides } from './request.ts';
import { childName, positionIn, stepLines } from './steps.ts';
import {
  aftermathLines,
  calleesOf,
  endingLines,
  failedCleanupLines,
  failureLine,
  toleratedLines,
} from './warnings.ts';
import { bold, code, footnote, joined, type Line, nameOf, oneLine, paragraph, phrase, say } from './words.ts';

const MOST_INPUTS = 8;

/** A run at a glance. It doesn't depend on the time, so it changes only when the run does. */
export function runCard(family: RunFamily, context: ViewContext, called: Called = new Map()): Card {
  const { header } = family.run;
  const waiting = waitingMember(family);
  const { status } = (waiting ?? family).run;
  const { icon, tone } = STATUS_LOOKS[status];
  const statusText = say(context, `views.status_${status}`);
  const headline = [[`${icon} `, bold(statusText)], say(context, `views.mode_${header.mode}`)];
  const page = { text: say(context, 'views.openPage'), url: context.urlOf(header) };
  return fitCard({
    summary: summaryOf(family, statusText, context),
    tone: family.run.failedCleanup.length > 0 ? 'danger' : tone,
    blocks: [
      { type: 'title', text: titleOf(family, context) },
      paragraph(
        joined([...headline, progressOf(family, context)]),
        header.thread.id !== header.id && childName(family, context),
      ),
      paragraph(
        ...(waiting ? needLines(waiting, family, context) : []),
        ...(waiting && waiting !== family
          ? [...aftermathLines(waiting, context), ...toleratedLines(waiting, context)]
          : []),
        ...stateLines(family, context),
        ...calleesOf(family).flatMap((callee) => failedCleanupLines(callee, context)),
      ),
      alertOf(family),
      inputsOf(family, context),
      paragraph(...stepLines(family, context)),
      footnote(...rehearsedLines(family, called, context)),
      footnote(joined([startedBy(family, context), page])),
      { type: 'buttons', buttons: buttonsOf(family, waiting, context) },
    ],
  });
}

export function startedBy({ run }: PinnedRun, context: ViewContext, ping = false): Line {
  return phrase(context, 'views.startedBy', {
    by: nameOf(context, run.header.startedBy, ping),
    time: { time: run.header.startedAt },
  });
}

export function progressOf(pinned: PinnedRun, context: ViewContext): Line {
  const { status, updatedAt, beganAt } = pinned.run;
  if (beganAt === undefined) return [];
  const steps = mainSteps(pinned);
  const at = positionIn(pinned, steps) + 1;
  return joined([
    at <= steps.length && say(context, 'views.progress', { at, of: steps.length }),
    isFinal(status) && say(context, 'views.took', { seconds: (updatedAt - beganAt) / 1000 }),
  ]);
}

/** Why a run that nobody asked for is there. */
export function alertOf({ run }: PinnedRun): Block {
  const { alert } = run.header.trigger;
  const { name, severity, annotations } = isJsonObject(alert) ? alert : {};
  const facts = [name, severity, isJsonObject(annotations) && annotations.summary];
  const line = joined(facts.map((fact) => (fact ? oneLine(fact, 200) : undefined)));
  return paragraph(line.length > 0 && ['🔔 ', ...line]);
}

export function inputsOf(pinned: PinnedRun, context: ViewContext): Block {
  const inputs = Object.entries(pinned.run.header.inputs);
  const isCredential = (name: string): boolean =>
    isCredentialName(name) && own(definitionOf(pinned).inputs, name)?.type === 'string';
  const facts = inputs
    .slice(0, MOST_INPUTS)
    .map(([label, value]) => ({ label, value: [isCredential(label) ? MASK : oneLine(value, 200)] }));
  const count = inputs.length - MOST_INPUTS;
  if (count > 0) facts.push({ label: '…', value: [say(context, 'views.andMore', { count })] });
  return { type: 'facts', facts };
}

/** Who must do what. */
function needLines(waiting: PinnedRun, top: PinnedRun, context: ViewContext): Line[] {
  const { wait } = waiting.run;
  if (!wait) return [];
  const state = stateOf(waiting.run, wait.step);
  if (awaitsPerson(state)) {
    return [
      state.question?.message ? [shorten(state.question.message, 600)] : [],
      ...whoDecides(waiting, wait, context, false),
      failsAtLine(waiting, wait, waiting === top ? [] : [top], context),
      ...approvalsSoFar(waiting, wait, context),
    ];
  }
  const key = state.cause === 'unknown' ? 'views.may_have_taken_effect' : 'views.pausedAt';
  return [
    phrase(context, key, { step: code(wait.step) }),
    failureLine(state, context, 400),
    [say(context, 'views.whoRecovers')],
  ];
}

function stateLines(family: RunFamily, context: ViewContext): Line[] {
  const { status, header } = family.run;
  if (status !== 'queued' || !header.lock) return endingLines(family, context);
  return [phrase(context, 'views.queuedFor', { key: code(header.lock.key) })];
}

function buttonsOf(family: RunFamily, waiting: RunFamily | undefined, context: ViewContext): Button[] {
  const { status, ending } = family.run;
  const wait = waiting?.run.wait;
  const logs = logsButton(waiting ?? family, context);
  if (isFinal(status)) return [logs];
  if (status !== 'cancelling')
    return [...(wait ? waitButtons(waiting, wait, context) : []), logs, cancelButton(family, context)];
  return !ending?.abandoned && isCleaningUp(family) ? [logs, cancelButton(family, context, true)] : [logs];
}

function isCleaningUp(family: RunFamily): boolean {
  const isUnderWay = placedSteps(definitionOf(family)).some(({ step, isCleanup }) => {
    const state = stateOf(family.run, step);
    return isCleanup && state.status !== 'pending' && !hasEnded(state);
  });
  return isUnderWay || family.children.some(isCleaningUp);
}
