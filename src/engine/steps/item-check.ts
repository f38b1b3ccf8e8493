import { Refusal } from '../../core/refusal.ts';
import type { Step, StepType } from '../../definition/schema/steps.ts';
import { scriptOf, sourcesOf } from '../../definition/sources.ts';
import { usesPlaceholder } from '../../expression/index.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { placeOf } from '../plan.ts';
import { ownScope } from '../scope.ts';
import type { Turn } from '../turn.ts';

interface Rule {
  forbidden: RegExp;
  complaint: MessageKey;
}

const SHELL: Rule = { forbidden: /[^A-Za-z0-9_\-./:=+@,]/, complaint: 'engine.itemNotForShell' };
const BRACES: Rule = { forbidden: /[{}]/, complaint: 'engine.itemHasBrace' };
const RULES: Partial<Record<StepType, Rule>> = {
  command: SHELL,
  script: SHELL,
  aws: BRACES,
  notify: BRACES,
  call: BRACES,
  http: { forbidden: /[\r\n]/, complaint: 'engine.itemHasLineBreak' },
};

/** Refuses an item that would not stay text where this step puts `{item}`. */
export function checkItem(turn: Turn, step: Step): void {
  const rule = RULES[step.type];
  if (!rule || placeOf(turn, step.name).parent?.type !== 'for_each') return;
  const item = ownScope(turn, step.name).placeholders?.item ?? '';
  if (!rule.forbidden.test(item)) return;

  const texts = sourcesOf(step).flatMap(({ kind, text }) => (kind === 'template' ? [text] : []));
  if (step.type === 'command' || step.type === 'script') texts.push(scriptOf(step));
  if (texts.some((text) => usesPlaceholder(text, 'item'))) {
    throw new Refusal('invalid', msg(rule.complaint, { item: shorten(JSON.stringify(item), 200) }));
  }
}
