import { type JsonObject, own } from '../../core/json.ts';
import { LIMITS } from '../../definition/limits.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import { holds, renderValue } from '../../expression/index.ts';
import { msg } from '../../text/message.ts';
import { jumpAhead } from '../jump.ts';
import { previewOf } from '../preview.ts';
import { complete, fail } from '../results.ts';
import { stateOf } from '../run-state.ts';
import { ownScope } from '../scope.ts';
import { admitOrRefuse, charge, sizeOf } from '../size.ts';
import { after, emit, isDue, type Turn } from '../turn.ts';
import { renderMessage } from './message.ts';

/** Each variable sees those before it, and none is stored unless all can be. */
export function set(turn: Turn, step: StepOf<'set'>): void {
  const scope = ownScope(turn, step.name);
  const { ctx } = turn.run;
  let vars: JsonObject = {};
  let size = 0;
  let replaced = 0;
  for (const [name, written] of Object.entries(step.vars)) {
    const names = { ...scope.names, ctx: { ...ctx, ...vars } };
    vars = { ...vars, [name]: renderValue(written, { ...scope, names }) };
    replaced += sizeOf(own(ctx, name));
    size += sizeOf(own(vars, name));
    // These are refused already, and the rest could fill the memory.
    if (size > LIMITS.valueBytes) break;
  }
  admitOrRefuse(turn, vars, replaced);
  emit(turn, { type: 'variables_set', vars });
  complete(turn, step);
}

export function branch(turn: Turn, step: StepOf<'branch'>): void {
  const scope = ownScope(turn, step.name);
  const target = step.cases.find(({ when }) => holds(when, scope))?.goto ?? step.default ?? null;
  complete(turn, step, { output: { target } });
  if (target !== null && stateOf(turn.run, step).status === 'completed') jumpAhead(turn, step, target);
}

export function assert(turn: Turn, step: StepOf<'assert'>): void {
  if (holds(step.that, ownScope(turn, step.name))) complete(turn, step);
  else if (step.message === undefined)
    fail(turn, step, { error: msg('engine.notTrue', { that: step.that }) });
  else
    fail(turn, step, {
      error: msg('engine.assertion', { message: renderMessage(turn, step, step.message) }),
    });
}

export function wait(turn: Turn, step: StepOf<'wait'>): void {
  if (turn.run.header.mode === 'test' && step.skip_in_test) {
    complete(turn, step, { rehearsed: true, output: step.mock });
    return;
  }
  if (stateOf(turn.run, step).wakeAt === undefined) {
    emit(turn, { type: 'step_slept', step: step.name, until: after(turn, step.duration) });
  }
  if (isDue(turn, stateOf(turn.run, step).wakeAt)) complete(turn, step);
}

export function notify(turn: Turn, step: StepOf<'notify'>): void {
  const message = renderMessage(turn, step, step.message);
  const output = { message };
  if (turn.run.header.mode === 'test' && !step.send_in_test) {
    const preview = previewOf(step, ownScope(turn, step.name));
    complete(turn, step, { rehearsed: true, preview, output: { ...output, ...step.mock } });
    return;
  }
  if (step.enabled) {
    if (step.to) charge(turn, step.to);
    emit(turn, { type: 'notified', step: step.name, message, to: step.to, broadcast: step.broadcast });
  }
  complete(turn, step, { output });
}
