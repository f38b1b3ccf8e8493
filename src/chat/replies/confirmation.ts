import { resolveInputs } from '../../definition/inputs.ts';
import type { Runbook } from '../../services/runbooks/index.ts';
import { shorten } from '../../text/shorten.ts';
import type { Block, Button } from '../../views/card.ts';
import { encodePress } from '../../views/press.ts';
import { bold, code, footnote, oneLine, paragraph, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import type { Given } from '../inputs.ts';
import { qualified, type Visit } from '../visit.ts';
import { titled } from './notice.ts';
import { outlineOf } from './outline.ts';

const MOST_STEPS = 12;
const FACTS_IN_BLOCK = 10;

/** What will run, with every input, and the buttons that start the draft with this id. */
export function confirmation(
  visit: Visit,
  { project, slug, name, version, definition }: Runbook,
  given: Given,
  draft: string,
  warning?: string,
): Reply {
  const { view } = visit;
  const values = resolveInputs(definition.inputs, given);
  const facts = Object.entries(values).map(([label, value]) => ({
    label,
    value: [oneLine(value, 1000)],
  }));
  const inputs = Array.from(
    { length: Math.ceil(facts.length / FACTS_IN_BLOCK) },
    (): Block => ({ type: 'facts', facts: facts.splice(0, FACTS_IN_BLOCK) }),
  );
  const buttons: Button[] = [
    {
      label: say(view, 'chat.runLive'),
      style: 'danger',
      press: encodePress({ do: 'start', draft, mode: 'live' }),
    },
    { label: say(view, 'chat.testRun'), press: encodePress({ do: 'start', draft, mode: 'test' }) },
  ];
  if (inputs.length > 0)
    buttons.push({
      label: say(view, 'chat.changeInputs'),
      press: encodePress({ do: 'change_inputs', draft }),
    });
  const blocks: Block[] = [
    paragraph(warning && bold(warning), shorten(definition.description, 400)),
    ...inputs,
    paragraph(bold(say(view, 'chat.stepsTitle'))),
    outlineOf(view, definition, MOST_STEPS, { inputs: values }),
    footnote([code(qualified(visit, project, slug)), ` · ${say(view, 'chat.version', { version })}`]),
    { type: 'buttons', buttons },
  ];
  return titled(say(view, 'chat.confirmTitle', { name: shorten(name, 100) }), blocks, 'attention');
}
