import type { Router } from 'express';
import type { Channel } from '../core/address.ts';
import type { ChannelEvent, ChannelFacts } from '../core/channel-event.ts';
import type { Transport } from '../delivery/transport.ts';
import type { Locale } from '../text/translate.ts';
import type { Card, Form, Option } from '../views/card.ts';

/** Who is speaking and where, as their service vouches for it. */
export interface Speaker {
  /** In lower case. Absent for guests, outsiders and anyone whose address the service withholds. */
  email?: string;
  /** Their id on the service, for the audit log when there is no address. */
  id: string;
  locale?: Locale;
  channel: Channel;
  /** The id of the first message of the thread that they wrote in. */
  thread?: string;
  /** The same on every delivery of one command, event or press. */
  eventId: string;
}

/** For the speaker's eyes alone. What everyone may see is posted by the publisher. */
export type Reply =
  /** `replaces`: the private card whose button was pressed, or the form, has served its purpose. */
  | { kind: 'card'; card: Card; replaces?: boolean }
  /** With errors in its fields, it is the form that was just submitted. */
  | { kind: 'form'; form: Form }
  /** Text that is too long for a card. */
  | { kind: 'file'; card: Card; name: string; text: string }
  | { kind: 'none' };

/** The words and buttons, for every surface. A refusal or a fault is a reply like any other. */
export interface Chat {
  /** What the person typed, with the service's own markup and the mention of the bot taken out. */
  say(text: string, speaker: Speaker): Promise<Reply>;
  press(press: string, values: Readonly<Record<string, string>>, speaker: Speaker): Promise<Reply>;
  /** The picker's options for what has been typed so far. */
  search(query: string, speaker: Speaker): Promise<Option[]>;
  /** What is waiting for the speaker, what is running, and what ran lately. */
  home(speaker: Speaker): Promise<Card>;
  /** Stores the event for incident policies. This one rejects if it can't, so that the service sends it again. */
  noteChannel(event: ChannelEvent): Promise<void>;
}

/** A chat service, as `app.ts` wires it in. */
export interface ChatSurface {
  transport: Transport;
  /** Mounted at the root, ahead of any body parser. */
  router?: Router;
  /** Undefined if the channel is gone. Rejects if the service doesn't answer. */
  describeChannel?(event: ChannelEvent): Promise<ChannelFacts | undefined>;
  start(): Promise<void>;
  stop(): Promise<void>;
}
