import { type Message, msg } from '../text/message.ts';

export const ROLES = ['admin', 'editor', 'worker', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

export const TRIGGER_TYPES = ['schedule', 'alert', 'incident_channel'] as const;
type TriggerType = (typeof TRIGGER_TYPES)[number];

/** Who did something. A person's `id` is their e-mail address; any other is a name. */
export interface Actor {
  kind: 'person' | 'program' | 'trigger' | 'operator';
  id: string;
  /** Of a trigger. It is kept with the act, as the trigger may be changed or deleted. */
  type?: TriggerType;
}

export type Surface = 'slack' | 'teams' | 'console' | 'web' | 'api' | 'cli' | 'trigger' | 'mcp';

/** A program or a trigger is named with what it is, so that it can't pass for a person. */
export function actorName({ kind, id, type }: Actor): Message | string {
  return kind === 'person' || kind === 'operator' ? id : msg(`core.actor_${type ?? kind}`, { name: id });
}
