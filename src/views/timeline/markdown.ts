import type { Json } from '../../core/json.ts';
import { oneLine } from '../run/words.ts';

const LONGEST_TEXT = 300;

/** A user's text as a code span: the one place in Markdown where no renderer finds a link, a tag or a mention. */
export function literal(value: Json, limit = LONGEST_TEXT): string {
  const text = oneLine(value, limit).replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD');
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? fence + text + fence : `${fence} ${text} ${fence}`;
}

/** Leaves out the parts that are absent or empty. */
export function bullet(...parts: (string | false | undefined)[]): string {
  return `- ${parts.filter(Boolean).join(' · ')}`;
}
