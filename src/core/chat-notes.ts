/** What chat remembers between two messages, for all processes. A note never changes, and lasts a day. */
export interface Notes {
  /** False, and nothing changes, if there is a note with this id. */
  add(id: string, text: string): Promise<boolean>;
  get(id: string): Promise<string | undefined>;
}
