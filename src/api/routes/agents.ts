import { agent as agentSchema } from '../../definition/schema/agent.ts';
import type { Agent } from '../../services/agents/index.ts';
import { pageJson, timeJson } from '../json-values.ts';
import { problemJson } from '../problem.ts';
import { PROJECT, type Route, route } from '../route.ts';
import { byRunbook } from './triggers.ts';

const AGENT = `${PROJECT}/agents/:name`;
const READ_ONLY = ['name', 'has_secret', 'mcp_url', 'created_at', 'warnings'];

function agentJson({ name, settings, hasSecret, createdAt }: Agent, publicUrl: string): object {
  return {
    name,
    ...settings,
    has_secret: hasSecret,
    mcp_url: `${publicUrl}/mcp`,
    created_at: timeJson(createdAt),
  };
}

export const AGENT_ROUTES: Route[] = [
  route({
    method: 'get',
    path: `${PROJECT}/agents`,
    summary: 'List agents, or those that one runbook is linked to',
    query: byRunbook,
    async handle({ services, caller, query, publicUrl }) {
      const items = await services.agents.list(caller, query);
      return { json: pageJson({ items }, (agent) => agentJson(agent, publicUrl)) };
    },
  }),
  route({
    method: 'get',
    path: AGENT,
    summary: 'Read an agent, without its token or secret',
    handle: async ({ services, caller, param, publicUrl }) => ({
      json: agentJson(await services.agents.get(caller, param('name')), publicUrl),
    }),
  }),
  route({
    method: 'put',
    path: AGENT,
    summary: 'Save an agent; the token of a new one is shown this once',
    document: agentSchema,
    async handle({ services, caller, param, value, publicUrl, locale }) {
      const { agent, token, warnings } = await services.agents.put(
        caller,
        param('name'),
        await value(READ_ONLY),
      );
      return {
        json: {
          ...agentJson(agent, publicUrl),
          token,
          warnings: warnings.map((warning) => problemJson(warning, locale)),
        },
      };
    },
  }),
  route({
    method: 'post',
    path: `${AGENT}/token`,
    summary: "Replace an agent's token",
    handle: async ({ services, caller, param }) => ({
      json: { token: await services.agents.renewToken(caller, param('name')) },
    }),
  }),
  route({
    method: 'delete',
    path: AGENT,
    summary: 'Delete an agent that no trigger uses',
    handle: ({ services, caller, param }) => services.agents.remove(caller, param('name')),
  }),
];
