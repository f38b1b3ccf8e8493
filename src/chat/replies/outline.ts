import type { Definition } from '../../definition/schema/definition.ts';
import type { Step } from '../../definition/schema/steps.ts';
import { placedSteps } from '../../definition/tree.ts';
import type { Block } from '../../views/card.ts';
import type { ViewContext } from '../../views/context.ts';
import { bold, code, joined, oneLine, paragraph, say } from '../../views/run/words.ts';

/** A runbook's steps as they are written, a line each. */
export function outlineOf(view: ViewContext, definition: Definition, most: number): Block {
  const steps = placedSteps(definition);
  const lines = steps.slice(0, most).map(({ step, parent, isCleanup }) => {
    const subject = subjectOf(step);
    return joined([
      [parent ? '\u2003↳ ' : '• ', bold(step.name)],
      step.type,
      subject && code(oneLine(subject, 60)),
      'connection' in step && step.connection && say(view, 'views.connection', { name: step.connection }),
      isCleanup && say(view, 'views.cleanup'),
    ]);
  });
  const count = steps.length - most;
  return paragraph(...lines, count > 0 && say(view, 'views.laterSteps', { count }));
}

function subjectOf(step: Step): string | undefined {
  switch (step.type) {
    case 'command':
      return step.run;
    case 'script':
      return step.language;
    case 'http':
      return `${step.method} ${step.url}`;
    case 'aws':
      return step.action;
    case 'call':
      return step.runbook;
    default:
      return undefined;
  }
}
