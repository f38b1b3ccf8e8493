export type ChatService = 'slack' | 'teams' | 'console';

/** A channel or a chat, in its service's own id. */
export interface Channel {
  service: ChatService;
  id: string;
}
