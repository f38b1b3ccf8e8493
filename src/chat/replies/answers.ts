import type { Inputs } from '../../definition/schema/input.ts';
import { type RunFamily, waitingMember } from '../../engine/family.ts';
import { stateOf } from '../../engine/run-state.ts';
import type { Caller } from '../../services/context.ts';
import type { Message } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { encodePress, type PressOf } from '../../views/press.ts';
import { titleOf } from '../../views/run/identity.ts';
import { bold, paragraph, say } from '../../views/run/words.ts';
import type { Reply } from '../contract.ts';
import { faultsOf, type Given, givenInForm, givenInWords } from '../inputs.ts';
import { runWithId, type Target, type Visit } from '../visit.ts';
import type { Assignment } from '../words/arguments.ts';
import { done, doneInWords } from './acts.ts';
import { fieldsOf } from './fields.ts';

const MESSAGE_LENGTH = 2000;

/** The `ask` step at which a run waits, and which this caller may answer. */
interface Asked {
  caller: Caller;
  family: RunFamily;
  at: { run: string; step: string; attempt: number };
  message: string;
  fields: Inputs;
}

export async function answerInWords(visit: Visit, target: Target, assignments: Assignment[]): Promise<Reply> {
  const asked = await question(visit, target);
  const given = givenInWords(asked.fields, assignments);
  const faults = faultsOf(asked.fields, given);
  // The word alone shows the fields, even where defaults would do.
  if (assignments.length === 0 && Object.keys(asked.fields).length > 0) return formOf(visit, asked);
  if (faults.size > 0) return formOf(visit, asked, given, faults);
  return doneInWords(visit, await answer(visit, asked, given), 'answer');
}

export async function answerForm(visit: Visit, press: PressOf<'fill_in'>): Promise<Reply> {
  return formOf(visit, await question(visit, await runWithId(visit, press.run), press));
}

export async function answerByForm(
  visit: Visit,
  press: PressOf<'filled_in'>,
  values: Readonly<Record<string, string>>,
): Promise<Reply> {
  const asked = await question(visit, await runWithId(visit, press.run), press);
  const given = givenInForm(asked.fields, values);
  const faults = faultsOf(asked.fields, given);
  if (faults.size > 0) return formOf(visit, asked, given, faults);
  return done(visit, await answer(visit, asked, given), 'answer');
}

async function question(
  visit: Visit,
  target: Target,
  { step, attempt }: Partial<Asked['at']> = {},
): Promise<Asked> {
  const { caller, run: ref } = target;
  const family = await visit.services.preflight.act(caller, ref, { action: 'answer', step, attempt });
  const { run } = waitingMember(family) ?? family;
  // If somebody has answered since the check, the engine will say who, as no step waits at attempt 0.
  const at = {
    run: run.header.id,
    step: step ?? run.wait?.step ?? '',
    attempt: attempt ?? run.wait?.attempt ?? 0,
  };
  const { message = '', fields = {} } = stateOf(run, at.step).question ?? {};
  return { caller, family, at, message, fields };
}

function answer({ services }: Visit, { caller, at }: Asked, answers: Given): Promise<RunFamily> {
  return services.runs.act(caller, at.run, { action: 'answer', step: at.step, attempt: at.attempt, answers });
}

function formOf(
  { view }: Visit,
  { family, at, message, fields }: Asked,
  given: Given = {},
  faults: ReadonlyMap<string, Message> = new Map(),
): Reply {
  const label = say(view, 'views.button_answer');
  const form = {
    title: label,
    blocks: [paragraph(bold(titleOf(family, view)), shorten(message, MESSAGE_LENGTH))],
    fields: fieldsOf(view, fields, given, faults),
    submit: { label, press: encodePress({ do: 'filled_in', ...at }) },
  };
  return { kind: 'form', form };
}
