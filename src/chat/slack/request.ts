/** What someone asks of `Chat`. */
export type Request = { text: string } | { press: string; values: Record<string, string> };

/** Where they asked, and so where the answer goes. It is plain data, which a view carries along. */
export interface Place {
  channel: string;
  thread?: string;
  /** Slack's `response_url`, which works in channels that the bot is not in. */
  response?: {
    url: string;
    expiresAt: number;
    /** It belongs to a message that only this person sees, which may be replaced. */
    private?: boolean;
  };
  /** They are on the app's home tab. */
  home?: boolean;
}

/** One delivery from Slack. */
export interface Visit {
  user: string;
  eventId: string;
  place: Place;
  /** The right to open one modal, for three seconds. */
  trigger?: { id: string; expiresAt: number };
  /** The id of the open modal that they acted in. */
  modal?: string;
}
