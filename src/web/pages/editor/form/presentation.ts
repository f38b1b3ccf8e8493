import { fieldTexts } from '../../../../definition/field-texts.ts';
import { retryable } from '../../../../definition/schema/common.ts';
import { translate } from '../../../../text/translate.ts';
import { language } from '../../../lib/text.ts';
import { type FieldShape, isNested, type Shape } from './shape.ts';

export type Part = 'main' | 'options' | 'controls';

// The schemas say which fields there are; these lists only say how to set some out. A new field needs no entry.
const LONG = ['description', 'message', 'run', 'code', 'body'];
const WIDE = [...LONG, 'url', 'action', 'items', 'tags', 'key'];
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
  'choices',
  'max_attempts',
  'type',
];
const CONTROLS = [...Object.keys(retryable).filter((name) => name !== 'description'), 'timeout'];

export function isLong(name: string): boolean {
  return LONG.includes(name);
}

export function isWide(name: string, shape: Shape): boolean {
  const syntax = 'syntax' in shape && shape.syntax;
  return WIDE.includes(name) || syntax === 'expression' || (name === 'name' && syntax === 'plain');
}

export function isCode(name: string, shape: Shape): boolean {
  const isWords =
    shape.kind === 'number' || ('syntax' in shape && shape.syntax === 'plain') || name === 'message';
  return CODE.includes(name) || !isWords;
}

/** Where a step's field goes on its card. One that is `given` is never hidden among the options. */
export function partOf(name: string, { isRequired }: FieldShape, given: readonly string[]): Part {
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

/** Essentials come before the others, and inner steps last. Among each, short fields lead, as they share rows. */
export function rankOf(name: string, { shape, isRequired }: FieldShape): number {
  if (shape.kind === 'steps' || name === 'branches') return 9;
  // A branch's default follows its cases.
  if (name === 'default' && shape.kind === 'text') return 3;
  const size = isNested(shape) || name === 'params' ? 2 : Number(isWide(name, shape));
  return isRequired || ESSENTIAL.includes(name) ? size : 4 + size;
}
