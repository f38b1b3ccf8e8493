import { z } from 'zod';
import type { Channel } from '../../core/address.ts';
import { parseOrRefuse } from '../../definition/problems.ts';
import type { ProjectDetail } from '../../services/projects.ts';
import { pageJson, paging, textJson, timeJson } from '../json-values.ts';
import { PROJECT, type Route, route } from '../route.ts';

const CHANNEL = `${PROJECT}/channels/:service/:id`;
const channel = z.strictObject({ service: z.enum(['slack', 'teams']), id: z.string().max(500) });

export const PROJECT_ROUTES: Route[] = [
  route({
    method: 'get',
    path: '/projects',
    summary: 'List your projects',
    handle: async ({ services, caller }) => ({
      json: { items: await services.projects.list(caller), next: null },
    }),
  }),
  route({
    method: 'post',
    path: '/projects',
    summary: 'Create a project, with yourself as its admin',
    body: z.strictObject({ name: z.string() }),
    handle: async ({ services, caller, body }) => ({
      status: 201,
      json: projectJson(await services.projects.create(caller, body.name)),
    }),
  }),
  route({
    method: 'get',
    path: PROJECT,
    summary: "Read a project's default role and channels",
    handle: async ({ services, caller }) => ({ json: projectJson(await services.projects.get(caller)) }),
  }),
  route({
    method: 'put',
    path: `${PROJECT}/default-role`,
    summary: 'Give everyone in the workspace a role, or none',
    body: z.strictObject({ role: z.enum(['viewer', 'worker']).nullable() }),
    handle: ({ services, caller, body }) => services.projects.setDefaultRole(caller, body.role ?? undefined),
  }),
  route({
    method: 'put',
    path: CHANNEL,
    summary: 'Bind a channel to a project',
    handle: async ({ services, caller, param }) => services.projects.bindChannel(caller, channelIn(param)),
  }),
  route({
    method: 'delete',
    path: CHANNEL,
    summary: 'Unbind a channel',
    handle: async ({ services, caller, param }) => services.projects.unbindChannel(caller, channelIn(param)),
  }),
  route({
    method: 'get',
    path: `${PROJECT}/audit`,
    summary: 'Read the audit log, newest first',
    query: paging.extend({
      actor: z.string().trim().max(320).optional(),
      action: z.string().trim().max(100).optional(),
      outcome: z.enum(['done', 'refused']).optional(),
    }),
    handle: async ({ services, caller, query, locale }) => ({
      json: pageJson(await services.audit.list(caller, query), ({ at, details = {}, refusal, ...entry }) => ({
        ...entry,
        at: timeJson(at),
        outcome: refusal ? 'refused' : 'done',
        reason: textJson(refusal, locale),
        details,
      })),
    }),
  }),
];

function projectJson({ name, defaultRole, channels }: ProjectDetail): object {
  return { name, default_role: defaultRole ?? null, channels };
}

function channelIn(param: (name: string) => string): Channel {
  return parseOrRefuse(channel, { service: param('service'), id: param('id') });
}
