import { definition } from '../../definition/schema/definition.ts';
import { runUrl } from '../../services/links.ts';
import { createWorld } from '../../simulation/world.ts';
import type { Locale } from '../../text/translate.ts';
import type { Card } from '../../views/card.ts';
import { runCard } from '../../views/run/card.ts';
import { endNotice } from '../../views/run/notices.ts';
import { waitNotice } from '../../views/run/wait-notice.ts';

const STEPS = [
  { name: 'confirm', type: 'approval', approvers: { roles: ['admin'] } },
  { name: 'choose', type: 'ask', message: 'web-1?', fields: { reason: { type: 'string' } } },
  { name: 'check', type: 'assert', that: 'false' },
  { name: 'note', type: 'set', vars: { done: true } },
];

/** What the bot really posts for an approval, a question, a failure and an end, from runs made in memory. */
export function sampleCards(publicUrl: string, locale: Locale): Card[] {
  return STEPS.flatMap((step) => {
    const sample = definition.parse({ name: 'runbook doctor', steps: [step] });
    const world = createWorld({ definitions: { sample } });
    const family = world.family(world.start({ runbook: 'sample' }));
    const view = { locale, now: world.now(), urlOf: runUrl.bind(null, publicUrl) };
    const { wait } = family.run;
    const notice = wait
      ? waitNotice({ ...family, wait, callers: [] }, 'wait', view)
      : endNotice(family, view);
    return [runCard(family, view), notice];
  });
}
