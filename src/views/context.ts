import type { Links } from '../engine/scope.ts';
import type { Locale } from '../text/translate.ts';

/** What a view needs besides its subject. */
export interface ViewContext extends Links {
  locale: Locale;
  now: number;
}
