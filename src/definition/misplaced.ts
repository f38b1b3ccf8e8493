import { isJsonObject, own } from '../core/json.ts';
import { type Message, msg } from '../text/message.ts';
import { nearest } from '../text/nearest.ts';
import { joined, quoted, sentences, withHint } from './listed.ts';
import { STEP_SCHEMAS } from './schema/steps.ts';

const TIME_LIMITS = {
  wait: 'duration',
  wait_until: 'max_wait',
  approval: 'expires_after',
  ask: 'expires_after',
};

/** Why a step can't have a field that other types of step have. Undefined for anything else. */
export function misplacedField(
  field: string,
  known: readonly string[],
  holder: unknown,
): Message | undefined {
  if (!isJsonObject(holder) || !known.includes('skippable')) return undefined;
  const type = String(holder.type);
  if (type === 'approval' && (field === 'retries' || field === 'on_failure')) {
    return msg('definition.fieldOnApproval', { field });
  }
  const types = [...STEP_SCHEMAS]
    .filter(([, { shape }]) => Object.hasOwn(shape, field))
    .map(([name]) => name);
  if (types.length === 0) return undefined;
  const problem = msg('definition.fieldOfOtherTypes', { type, field, types: joined(types) });
  const timeLimit = field === 'timeout' ? own(TIME_LIMITS, type) : undefined;
  if (timeLimit) return sentences(problem, msg('definition.useInstead', { field: timeLimit }));
  const suggestion = nearest(field, known);
  return suggestion ? msg('core.didYouMean', { problem, suggestion }) : problem;
}

/** Why a step can't have this type here. Undefined unless `allowed` are the types of a list of steps. */
export function misplacedType(written: unknown, allowed: readonly string[]): Message | undefined {
  if (!allowed.includes('script') || !allowed.every((type) => STEP_SCHEMAS.has(type))) return undefined;
  const type = quoted(written);
  const hint = msg('definition.knownStepTypes', { types: joined(allowed) });
  if (!STEP_SCHEMAS.has(type))
    return withHint(msg('definition.unknownStepType', { type }), type, allowed, hint);
  if (allowed.includes('parallel')) return msg('definition.typeNotInFinally', { type });
  const key = allowed.includes('wait') ? 'definition.typeNotInBranch' : 'definition.typeNotInLoop';
  return sentences(msg(key, { type }), hint);
}
