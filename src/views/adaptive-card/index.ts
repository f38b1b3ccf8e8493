import type { JsonObject } from '../../core/json.ts';
import { type Block, type Card, type Form, peopleIn } from '../card.ts';
import { body } from './blocks.ts';
import { colourOf, field } from './controls.ts';
import type { AdaptiveOptions } from './options.ts';
import { withinSize } from './size.ts';
import { mentionOf } from './spans.ts';
import { execute } from './submission.ts';

export { withoutLayout } from './literal.ts';
export type { AdaptiveOptions } from './options.ts';
export { readSubmission, type Submission } from './submission.ts';

/** An Adaptive Card 1.5. Every press is an Action.Execute whose data `readSubmission` reads. */
export function adaptiveCard({ blocks, tone }: Card, options: AdaptiveOptions): JsonObject {
  return withinSize(blocks, (kept) => frame(kept, body(kept, tone, options), options), options);
}

export function adaptiveForm({ title, blocks, fields, submit }: Form, options: AdaptiveOptions): JsonObject {
  const tone = fields.some(({ error }) => error) ? 'danger' : 'neutral';
  const send = {
    ...execute(submit.label, { press: submit.press }, options),
    ...colourOf('primary', options),
  };
  const controls = [
    ...fields.flatMap((each) => field(each, options)),
    { type: 'ActionSet', spacing: 'Medium', actions: [send] },
  ];
  const draw = (kept: Block[]): JsonObject =>
    frame(kept, [...body(kept, tone, options), ...controls], options);
  return withinSize([{ type: 'title', text: title }, ...blocks], draw, options);
}

function frame(blocks: Block[], elements: JsonObject[], options: AdaptiveOptions): JsonObject {
  const mentions = new Map(
    peopleIn(blocks).flatMap((span) => {
      const mention = mentionOf(span, options);
      return mention ? [[span.person, mention] as const] : [];
    }),
  );
  return {
    type: 'AdaptiveCard',
    version: '1.5',
    body: elements,
    ...(options.teams && { msteams: { width: 'Full', entities: [...mentions.values()] } }),
  };
}
