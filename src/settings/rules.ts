import { z } from 'zod';
import { parseDuration } from '../core/duration.ts';
import { type Message, msg } from '../text/message.ts';

const text = z.string();

/** Whatever `check` finds wrong, the operator reads `problem`. */
export function rule<Value, Input>(
  check: z.ZodType<Value, Input>,
  problem: Message,
): z.ZodType<Value, Input> {
  return z.custom<Input>().transform((input, context) => {
    const result = check.safeParse(input);
    if (result.success) return result.data;
    context.issues.push({ code: 'custom', input, params: { problem } });
    return z.NEVER;
  });
}

export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const number = text.regex(/^\d+$/).transform(Number).pipe(z.number().min(min).max(max));
  return rule(number, msg('settings.notWholeNumber', { min, max }));
}

export function duration(min: number, max: number): z.ZodType<number> {
  const seconds = text.transform((written) => parseDuration(written)).pipe(z.number().min(min).max(max));
  return rule(seconds, msg('settings.notDuration', { min, max }));
}

export function oneOf<Choice extends string>(
  choices: readonly Choice[],
  normalise: (written: string) => string | undefined,
): z.ZodType<Choice> {
  return rule(text.transform(normalise).pipe(z.enum(choices)), msg('settings.notChoice', { choices }));
}

export function listOf(entry: z.ZodType<string, string>): z.ZodType<string[]> {
  return text
    .default('')
    .transform((written): string[] => written.normalize('NFKC').match(/[^\s,;、]+/g) ?? [])
    .pipe(z.array(entry))
    .transform((entries) => [...new Set(entries)]);
}

/** What the first rule that failed has to say. */
export function firstProblem({ issues: [issue] }: z.ZodError): Message {
  if (issue?.code !== 'custom') throw new Error('A setting was checked without a rule.');
  const [name, index] = issue.path;
  const place = { name: String(name), problem: issue.params?.problem };
  return typeof index === 'number'
    ? msg('settings.badEntry', { ...place, position: index + 1 })
    : msg('settings.badValue', place);
}
