import type { Locale } from '../../text/translate.ts';

export interface AdaptiveOptions {
  /** For the few words that the renderer adds. */
  locale: Locale;
  /** The host's CSS has `overflow-wrap: anywhere`, so long words need no invisible breaks. */
  wrapsAnywhere?: boolean;
  /** Left out, people show as their addresses, and buttons have the colours that Teams lacks. */
  teams?: {
    /** Accounts by e-mail address. Anyone else shows as their address. */
    people: ReadonlyMap<string, Account>;
    /** Comes back with every press on this card. */
    origin?: string;
  };
}

interface Account {
  id: string;
  name: string;
}
