import { z } from 'zod';

/** The text of a new runbook. */
export const BLANK = '{}\n';

const draft = z.object({
  text: z.string(),
  /** The version that the text began as; 0 for none. */
  base: z.object({ version: z.int(), text: z.string() }),
});

type Draft = z.output<typeof draft>;
export type Base = Draft['base'];

/** Without a slug, it is the key of the person's new runbook. */
export function draftKey(email: string, project: string, slug: string | undefined): string {
  return JSON.stringify(['draft', email, project, slug ?? null]);
}

export function readDraft(key: string): Draft | undefined {
  return draft.safeParse(JSON.parse(localStorage.getItem(key) ?? 'null')).data;
}

/** False if the browser has no room for it. A text that has not changed is no draft. */
export function keepDraft(key: string, { text, base }: Draft): boolean {
  try {
    if (text === base.text) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ text, base }));
    return true;
  } catch {
    return false;
  }
}
