export const ROLES = ['admin', 'editor', 'worker', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

/** Who did something. A person's `id` is their e-mail address; any other is a name. */
export interface Actor {
  kind: 'person' | 'program' | 'trigger' | 'operator';
  id: string;
}

export type Surface = 'slack' | 'teams' | 'console' | 'web' | 'api' | 'cli' | 'trigger' | 'mcp';
