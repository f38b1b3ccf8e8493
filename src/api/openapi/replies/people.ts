import { z } from 'zod';
import { ROLES, TRIGGER_TYPES } from '../../../core/actor.ts';
import { named, time, values } from './values.ts';

const role = z.enum(ROLES);
const actorKind = z.enum(['person', 'program', 'trigger', 'operator']);

export const membership = z.object({ name: z.string(), role });

export const me = named(
  'Me',
  z.object({
    kind: actorKind,
    id: z.string(),
    email: z.string().nullable(),
    project: z.string(),
    projects: z.array(
      membership.extend({
        rights: z.array(z.enum(['see', 'run', 'stop', 'edit', 'approve', 'administer'])),
      }),
    ),
    server: z.object({
      chat_services: z.array(z.enum(['slack', 'teams', 'console'])),
      max_command_timeout: z.number().describe('In seconds.'),
    }),
  }),
);

export const member = named('Member', z.object({ project: z.string(), email: z.string(), role }));

export const token = named(
  'Token',
  z.object({
    id: z.string(),
    kind: z.enum(['personal', 'program']),
    name: z.string(),
    holder: z.string(),
    role: role.nullable(),
    made_with: z
      .string()
      .nullable()
      .describe('The id of the token that made this one, and with which it ends.'),
    created_at: time,
  }),
);

export const project = named(
  'Project',
  z.object({
    name: z.string(),
    default_role: z.enum(['viewer', 'worker']).nullable(),
    channels: z.array(z.object({ service: z.enum(['slack', 'teams']), id: z.string() })),
  }),
);

export const auditEntry = named(
  'AuditEntry',
  z.object({
    id: z.string(),
    project: z.string(),
    at: time,
    actor: z.object({ kind: actorKind, id: z.string(), type: z.enum(TRIGGER_TYPES).optional() }),
    surface: z.enum(['slack', 'teams', 'console', 'web', 'api', 'cli', 'trigger', 'mcp']),
    action: z.string(),
    target: z.string(),
    outcome: z.enum(['done', 'refused']),
    reason: z.string().nullable(),
    details: values,
  }),
);

export type Member = z.output<typeof member>;
export type Token = z.output<typeof token>;
export type Project = z.output<typeof project>;
export type AuditEntry = z.output<typeof auditEntry>;
