import { type Json, mapValues } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { resolveInputs } from '../../definition/inputs.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { renderValue } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import type { Act } from '../events.ts';
import { complete, fail } from '../results.ts';
import { stateOf } from '../run-state.ts';
import { ownScope } from '../scope.ts';
import { admitOrRefuse } from '../size.ts';
import { emit, type Turn } from '../turn.ts';
import { renderMessage } from './message.ts';
import { openQuestion, secondsToAnswer } from './question.ts';

type Ask = StepOf<'ask'>;

export function ask(turn: Turn, step: Ask): void {
  if (stateOf(turn.run, step).status === 'running') {
    const scope = ownScope(turn, step.name);
    const fields = mapValues(step.fields, (field, name) => ({
      ...field,
      choices:
        field.choices === undefined ? undefined : asChoices(turn, name, renderValue(field.choices, scope)),
    }));
    const message = renderMessage(turn, step, step.message);
    emit(turn, { type: 'input_requested', step: step.name, message, fields, ...openQuestion(turn, step) });
  }
  turn.blockedAt = step.name;
}

export function answer(turn: Turn, step: Ask, { actor, answers = {} }: Act): void {
  const fields = stateOf(turn.run, step).question?.fields ?? {};
  complete(turn, step, { output: { ...resolveInputs(fields, answers), by: actor.id } });
}

export function expireQuestion(turn: Turn, step: Ask): void {
  const seconds = secondsToAnswer(turn, step) ?? 0;
  fail(turn, step, { error: msg('engine.questionExpired', { seconds }), cause: 'expired' });
}

function asChoices(turn: Turn, field: string, value: Json): (string | number | boolean)[] {
  const choices = Array.isArray(value) ? value.filter((choice) => typeof choice !== 'object') : [];
  if (!Array.isArray(value) || choices.length === 0 || choices.length < value.length) {
    throw new Refusal('invalid', msg('engine.notChoices', { field }));
  }
  admitOrRefuse(turn, choices);
  return choices;
}
