import type { Clock } from '../../core/clock.ts';
import type { Messages } from '../../core/console-messages.ts';
import type { Chat, ChatSurface } from '../contract.ts';
import { createBoard } from './board.ts';
import { createConversation } from './conversation.ts';
import { createRouter, type Door } from './router.ts';
import { createTransport } from './transport.ts';
import { createWatch } from './watch.ts';

export interface ConsoleOptions extends Door {
  chat: Chat;
  messages: Messages;
  hasProject(name: string): Promise<boolean>;
  publicUrl: string;
  retentionDays: number;
  clock: Clock;
}

/** The chat that the bot serves by itself. Each project has one channel, whose id is the project's name. */
export function createConsole(options: ConsoleOptions): ChatSurface {
  const { chat, messages, clock, retentionDays } = options;
  const watch = createWatch(messages);
  const board = createBoard(messages, watch, clock, retentionDays);
  return {
    transport: createTransport({ ...options, board }),
    router: createRouter({ ...options, watch, conversation: createConversation(chat, messages, board) }),
    // It connects to nothing.
    start: () => Promise.resolve(),
    stop: async () => watch.close(),
  };
}
