import type { ChatService } from '../../core/address.ts';
import type { RunContext } from '../runs/context.ts';

export interface TriggerContext extends RunContext {
  /** Those that are set up, the preferred one first. The console is always among them. */
  chatServices: readonly ChatService[];
  /** Says that something has been stored for the triggers to do. The sweep would find it too, but later. */
  wakeTriggers(): void;
}
