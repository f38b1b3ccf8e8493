import { z } from 'zod';
import { ROLES } from '../../core/actor.ts';
import type { Token } from '../../services/tokens.ts';
import { pageJson, timeJson } from '../json-values.ts';
import { PROJECT, type Route, route } from '../route.ts';
import { meJson } from '../session.ts';

const MEMBER = `${PROJECT}/members/:email`;
const role = z.enum(ROLES);

export const PEOPLE_ROUTES: Route[] = [
  route({
    method: 'get',
    path: '/me',
    summary: 'Who you are, and what you may do in each project',
    handle: async ({ services, caller }) => ({ json: await meJson(services, caller) }),
  }),
  route({
    method: 'get',
    path: `${PROJECT}/members`,
    summary: 'List members',
    handle: async ({ services, caller }) => ({
      json: { items: await services.members.list(caller), next: null },
    }),
  }),
  route({
    method: 'get',
    path: MEMBER,
    summary: 'Read a member',
    handle: async ({ services, caller, param }) => ({
      json: await services.members.get(caller, param('email')),
    }),
  }),
  route({
    method: 'put',
    path: MEMBER,
    summary: 'Add a member, or change their role',
    body: z.strictObject({ role }),
    handle: async ({ services, caller, param, body }) => ({
      json: await services.members.put(caller, param('email'), body.role),
    }),
  }),
  route({
    method: 'delete',
    path: MEMBER,
    summary: 'Remove a member, with their sign-ins and tokens',
    handle: ({ services, caller, param }) => services.members.remove(caller, param('email')),
  }),
  route({
    method: 'get',
    path: `${PROJECT}/tokens`,
    summary: "List your tokens; as an admin, everyone's",
    handle: async ({ services, caller }) => ({
      json: pageJson({ items: await services.tokens.list(caller) }, tokenJson),
    }),
  }),
  route({
    method: 'post',
    path: `${PROJECT}/tokens`,
    summary: 'Make a token for yourself or, with a role, for a program',
    body: z.strictObject({ name: z.string(), role: role.optional() }),
    async handle({ services, caller, body }) {
      const { credential, secret } = await services.tokens.create(caller, body);
      return { status: 201, json: { ...tokenJson(credential), token: secret } };
    },
  }),
  route({
    method: 'delete',
    path: `${PROJECT}/tokens/:id`,
    summary: 'Revoke a token, and all that were made with it',
    handle: ({ services, caller, param }) => services.tokens.revoke(caller, param('id')),
  }),
];

function tokenJson({ _id, kind, name, holder, role, makers, createdAt }: Token): object {
  return {
    id: _id,
    kind,
    name,
    holder,
    role: role ?? null,
    made_with: makers?.[0] ?? null,
    created_at: timeJson(createdAt),
  };
}
