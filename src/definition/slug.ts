import { LIMITS } from './limits.ts';

/** A slug as it is stored, however it was typed. */
export function normalSlug(typed: string): string {
  return typed.normalize('NFKC').toLowerCase().trim();
}

/** `Restart the web tier` gives `restart-the-web-tier`. A name without a letter or digit gives `runbook`. */
export function slugFromName(name: string): string {
  const words = normalSlug(name).match(/[\p{Ll}\p{Lo}\p{Lm}\p{N}_][\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}_]*/gu);
  return [...(words ?? ['runbook']).join('-')].slice(0, LIMITS.slugLength).join('').replace(/-$/, '');
}
