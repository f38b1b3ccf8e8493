import { fieldTexts } from '../../../../definition/field-texts.ts';
import { retryable } from '../../../../definition/schema/common.ts';
import { translate } from '../../../../text/translate.ts';
import { language } from '../../../lib/text.ts';
import { type FieldShape, isNested, type Shape } from './shape.ts';

// The schemas say which fields there are; these lists only say how to set some out. A new field needs no entry.
const LONG = ['description', 'message', 'run', 'code', 'body'];
const CODE = ['run', 'code', 'action', 'pattern'];
const ESSENTIAL = [
  'connection',
  'instance',
  'method',
  'approvers',
  'message',
  'to',
  'fields',
  'params',
  'inputs',
  'default',
  'max_attempts',
  'type',
];
const CONTROLS = [...Object.keys(retryable).filter((name) => name !== 'description'), 'timeout'];

export function isLong(name: string): boolean {
  return LONG.includes(name);
}

export function isWide(name: string, shape: Shape): boolean {
  return isLong(name) || name === 'url' || ('syntax' in shape && shape.syntax === 'expression');
}

export function isCode(name: string, shape: Shape): boolean {
  const isWords =
    shape.kind === 'number' || ('syntax' in shape && shape.syntax === 'plain') || name === 'message';
  return CODE.includes(name) || !isWords;
}

/** Where a step's field goes on its card. One that is `given` is never hidden among the options. */
export function partOf(
  name: string,
  { isRequired }: FieldShape,
  given: readonly string[],
): 'main' | 'options' | 'controls' {
  if (isRequired || ESSENTIAL.includes(name)) return 'main';
  if (CONTROLS.includes(name)) return 'controls';
  return given.includes(name) ? 'main' : 'options';
}

export function useFieldTexts(): (owner: string, field: string) => { label: string; help: string } {
  const locale = language.use();
  return (owner, field) => {
    const { label, help } = fieldTexts(owner, field);
    return { label: translate(label, locale), help: translate(help, locale) };
  };
}

/** Short fields come first, where they share rows; then long ones, groups, and inner steps. */
export function rankOf(name: string, { shape, isRequired }: FieldShape): number {
  if (shape.kind === 'steps') return 4;
  if (isWide(name, shape)) return 1;
  if (!isNested(shape)) return 0;
  return isRequired ? 2 : 3;
}
