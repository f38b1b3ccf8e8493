import type { JsonObject } from '../../core/json.ts';

/** A message, as the console's page receives it. */
export interface ConsoleMessage {
  /** Ids sort by time. */
  id: string;
  /** Rises with every change, so that a late answer can't undo a newer one. */
  revision: number;
  at: number;
  /** The id of the message that it replies to. */
  thread?: string;
  /** False on a reply that shows in its thread alone. */
  inChannel: boolean;
  private: boolean;
  /** The words that it answers. */
  said?: string;
  summary: string;
  /** An Adaptive Card. A form that has been sent has none left. */
  card?: JsonObject;
  /** The name of the text at `files/<id>`. */
  file?: string;
}

/** The newest messages of the channel, or those before a given one, each with its thread. */
export interface History {
  messages: ConsoleMessage[];
  /** Where the page of older messages starts, if there are any. */
  before?: string;
  /** Where to follow the changes from. */
  position: number;
}

/** `stale`: too much has happened since the position that was given, so the history must be read again. */
export type Changes = { messages: ConsoleMessage[]; position: number } | { stale: true };

/** What a person's words or press led to. What everyone may see arrives as a change. */
export interface Answer {
  message?: ConsoleMessage;
}
