import type { PlainTextOption } from '@slack/types';
import { digestOf } from '../../../core/digest.ts';
import { shorten } from '../../../text/shorten.ts';
import type { Option } from '../../../views/card.ts';
import { plain } from './text.ts';

export const MAX_OPTIONS = 100;
const MAX_LENGTH = 75;
const DIGEST = /…?#[\w-]{16}$/;

/** A value as an option carries it: itself, or, where Slack would refuse that, its start and a digest. */
export function optionId(value: string): string {
  if (value && value.length <= MAX_LENGTH && !DIGEST.test(value)) return value;
  return `${shorten(value, MAX_LENGTH - 17)}#${digestOf(value).slice(0, 16)}`;
}

/** The start of the value that `id` stands for; undefined if `id` is the value itself. */
export function abbreviated(id: string): string | undefined {
  return DIGEST.test(id) ? id.replace(DIGEST, '') : undefined;
}

/** Slack refuses a list in which two options share a value. */
export function renderOptions(options: Option[]): PlainTextOption[] {
  const labels = new Map(options.map(({ label, value }) => [optionId(value), label || value]));
  return [...labels].map(([value, label]) => ({ text: plain(label, MAX_LENGTH), value }));
}
