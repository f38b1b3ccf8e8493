import type { JsonObject } from '../../core/json.ts';
import type { Definition } from '../../definition/schema/definition.ts';
import { placedSteps } from '../../definition/tree.ts';
import { previewOf } from '../../engine/preview.ts';
import type { Block } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { targetOf } from '../../views/run/preview.ts';
import { bold, code, joined, oneLine, paragraph, say } from '../../views/run/words.ts';

const SUBJECT_LENGTH = 60;

/** A runbook's steps, a line each, and where they act. What the `known` names don't settle stays as written. */
export function outlineOf(
  view: ViewContext,
  definition: Definition,
  most: number,
  known: JsonObject = {},
): Block {
  const steps = placedSteps(definition);
  const lines = steps
    .slice(0, most)
    .map(({ step, parent, isCleanup }) =>
      joined([
        [parent ? '\u2003↳ ' : '• ', bold(step.name)],
        step.type,
        step.type === 'command' && code(oneLine(step.run, SUBJECT_LENGTH)),
        step.type === 'script' && code(step.language),
        targetOf(previewOf(step, { names: known, now: view.now }), view, SUBJECT_LENGTH),
        isCleanup && say(view, 'views.cleanup'),
      ]),
    );
  const count = steps.length - most;
  return paragraph(...lines, count > 0 && say(view, 'views.laterSteps', { count }));
}
