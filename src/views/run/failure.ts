import { asText, type JsonObject } from '../../core/json.ts';
import { LIMITS } from '../../definition/limits.ts';
import type { Step } from '../../definition/schema/steps.ts';
import { innerSteps } from '../../definition/tree.ts';
import { cleanupFollows, type PinnedRun, placeOf } from '../../engine/plan.ts';
import { stateOf, type Wait } from '../../engine/run-state.ts';
import { failedHosts } from '../../engine/tolerated.ts';
import type { MessageKey } from '../../text/message.ts';
import { keepEnd } from '../../text/shorten.ts';
import type { Block } from '../card.ts';
import type { ViewContext } from '../context.ts';
import { type Remedy, remediesOf } from './buttons.ts';
import { failsAtLine } from './deadline.ts';
import { targetOf } from './preview.ts';
import { attemptOf, roundOf } from './steps.ts';
import { failureLine } from './warnings.ts';
import { bold, footnote, joined, type Line, paragraph, phrase, say } from './words.ts';

const LAST_LINES = 10;
const OUTPUT_LENGTH = 1000;

/** Where a step failed, why, and the last that it printed. */
export function failureBlocks(pinned: PinnedRun, name: string, context: ViewContext): Block[] {
  const { step, parent } = placeOf(pinned, name);
  const state = stateOf(pinned.run, step);
  const inner = innerSteps(step).map((candidate) => stateOf(pinned.run, candidate));
  const { preview, output = {} } = inner.find(({ status }) => status === 'failed') ?? state;
  const where = [
    preview && targetOf(preview, context),
    roundOf(pinned, parent, context),
    attemptOf(state, context),
  ];
  return [
    paragraph(joined(where), failureLine(state, context)),
    { type: 'code', text: lastLines(printedIn(output)) },
  ];
}

/** What each button will do, and what happens if nobody presses one. */
export function remedyBlock(
  pinned: PinnedRun,
  wait: Wait,
  callers: PinnedRun[],
  context: ViewContext,
): Block {
  const effects = [...remediesOf(pinned, wait), 'cancel' as const].map((remedy) =>
    effectLine(effectOf(pinned, wait, remedy), remedy, context),
  );
  const limit = LIMITS.starts;
  return footnote(
    stateOf(pinned.run, wait.step).starts >= limit && say(context, 'views.noStartsLeft', { limit }),
    ...effects,
    failsAtLine(pinned, wait, callers, context),
  );
}

/** Says so where a retry is offered and covers less than the whole step. */
export function partialRetryBlocks(pinned: PinnedRun, wait: Wait, context: ViewContext): Block[] {
  const effect = partialRetryOf(placeOf(pinned, wait.step).step);
  const isOffered = remediesOf(pinned, wait).includes('retry');
  return effect && isOffered ? [footnote(effectLine(effect, 'retry', context))] : [];
}

function partialRetryOf(step: Step): MessageKey | undefined {
  if ('targets' in step && step.targets) return 'views.effect_retry_fleet';
  return step.type === 'parallel' ? 'views.effect_retry_parallel' : undefined;
}

function effectLine(effect: MessageKey, remedy: Remedy | 'cancel', context: ViewContext): Line {
  return phrase(context, effect, { label: bold(say(context, `views.button_${remedy}`)) });
}

function effectOf(pinned: PinnedRun, wait: Wait, remedy: Remedy | 'cancel'): MessageKey {
  const { step } = placeOf(pinned, wait.step);
  if (remedy === 'retry') return partialRetryOf(step) ?? 'views.effect_retry';
  if (remedy === 'skip' && step.type === 'approval') return 'views.effect_skip_approval';
  if (remedy === 'cancel' && cleanupFollows(pinned, wait.step)) return 'views.effect_cancel_cleanup';
  return `views.effect_${remedy}`;
}

/** A command's two streams, those of the first host that failed in a fleet, or a reply's body. */
function printedIn({ results, stdout, stderr, body }: JsonObject): string[] {
  const [failed] = failedHosts(results);
  const streams = failed
    ? [`[${asText(failed.instance ?? '')}]`, failed.stdout, failed.stderr]
    : [stdout, stderr, body];
  return streams.map((stream) => asText(stream ?? ''));
}

/** Each stream keeps its own end, so that a noisy one can't push out the other's last word. */
function lastLines(streams: string[]): string {
  const printed = streams.map((text) => text.trimEnd()).filter((text) => text !== '');
  const [lines, length] = [
    Math.ceil(LAST_LINES / printed.length),
    Math.floor(OUTPUT_LENGTH / printed.length),
  ];
  return printed.map((text) => keepEnd(text, length).split(/\r?\n/).slice(-lines).join('\n')).join('\n');
}
