/** The messages of the chat that the bot serves by itself. */
export interface Messages {
  /** Saving a `key` again changes the content of its message, which keeps its id and place. */
  save(message: Omit<Row, 'revision'> & { key: string; file?: string; expiresAt: Date }): Promise<Row>;
  rewrite(id: string, content: string, expiresAt: Date): Promise<Row | undefined>;
  find(where: { id: string } | { key: string }): Promise<Row | undefined>;
  file(id: string, audiences: string[]): Promise<string | undefined>;
  /** What shows in the channel, newest first. */
  page(audiences: string[], before: string | undefined, limit: number): Promise<Row[]>;
  replies(audiences: string[], threads: string[]): Promise<Row[]>;
  /** Tells every process that a message has been written, by moving the position on. */
  announce(id: string): Promise<void>;
  position(): Promise<number>;
  /** Undefined where the store no longer knows what has changed since then. */
  changes(audiences: string[], after: number): Promise<{ position: number; rows: Row[] } | undefined>;
}

export interface Row {
  /** Ids sort by time. */
  id: string;
  revision: number;
  at: number;
  /** Who may see it; see `chat/console/audience.ts`. */
  audience: string;
  thread?: string;
  inChannel: boolean;
  /** What it shows, as JSON text. */
  content: string;
}
