import type { Role } from '../../core/actor.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { type Problem, Refusal } from '../../core/refusal.ts';
import { joined } from '../../definition/listed.ts';
import { type AgentSettings, agent as agentSchema } from '../../definition/schema/agent.ts';
import { agentOf } from '../../definition/schema/trigger.ts';
import { normalSlug } from '../../definition/slug.ts';
import { type AgentRecord, newAgentToken } from '../../store/agents.ts';
import { idIn } from '../../store/id-in.ts';
import { msg } from '../../text/message.ts';
import { admit, type Edit, editing } from '../audited.ts';
import type { Caller } from '../context.ts';
import { parseField, plainName } from '../names.ts';
import { hasRight } from '../rights.ts';
import { noSuchRunbook } from '../runbooks/graph.ts';
import { channelProblems, channelWarnings } from '../triggers/channels.ts';
import { parseWhole, secretWarnings, textIn } from '../triggers/check.ts';
import type { TriggerContext } from '../triggers/context.ts';
import { findAgent } from './find.ts';

export interface Agent {
  name: string;
  /** Only an admin sees the webhook's address, which may be as good as a secret. */
  settings: AgentSettings;
  hasSecret: boolean;
  createdAt: number;
}

export interface Agents {
  list(caller: Caller, filter?: { runbook?: string }): Promise<Agent[]>;
  get(caller: Caller, name: string): Promise<Agent>;
  /** Replaces it whole, but for a secret that is left out. A new agent comes with its token. */
  put(
    caller: Caller,
    name: string,
    value: Json,
  ): Promise<{ agent: Agent; token?: string; warnings: Problem[] }>;
  /** The old token stops working. */
  renewToken(caller: Caller, name: string): Promise<string>;
  remove(caller: Caller, name: string): Promise<void>;
}

export function createAgents(context: TriggerContext): Agents {
  const { agents } = context;

  function administer<Result>(
    caller: Caller,
    action: string,
    target: string,
    work: (edit: Edit) => Promise<Result>,
  ): Promise<Result> {
    return editing(context, caller, { action: `agent.${action}`, target, right: 'administer' }, work);
  }

  async function assertUnused(project: string, name: string): Promise<void> {
    const users = (await context.triggers.list(project)).filter(({ settings }) => agentOf(settings) === name);
    if (users.length === 0) return;
    throw new Refusal(
      'conflict',
      msg('agents.inUse', { name, triggers: joined(users.map((user) => user.name)) }),
    );
  }

  return {
    async list(caller, { runbook } = {}) {
      const role = await admit(context, caller, 'agents');
      return (await agents.list(caller.project))
        .filter(({ settings }) => !runbook || settings.runbooks.includes(normalSlug(runbook)))
        .map((agent) => shown(agent, role));
    },

    async get(caller, name) {
      const role = await admit(context, caller, 'agents');
      return shown(await findAgent(context, caller.project, name), role);
    },

    put: (caller, name, value) =>
      administer(caller, 'save', name, async (edit) => {
        const { project } = caller;
        const id = idIn(project, parseField('name', plainName, name));
        const before = await agents.get(id);
        const { secret, ...settings } = await parseWhole(agentSchema, value, async (fields) => [
          ...(await linkProblems(context, project, fields.runbooks)),
          ...channelProblems(context, project, textIn(fields.channel)),
          ...webhookProblems(fields, before),
        ]);
        if (!settings.webhook_url) await assertUnused(project, name);
        const { token, tokenHash } = before ? { token: undefined, ...before } : newAgentToken();
        const sealedSecret = secret === undefined ? before?.sealedSecret : agents.seal(id, secret);
        const createdAt = before?.createdAt ?? context.clock();
        const agent = { id, project, name, settings, sealedSecret, tokenHash, createdAt };
        await edit.commit({ runbooks: settings.runbooks, new_secret: secret !== undefined }, () =>
          agents.put(agent),
        );
        const warnings = [...secretWarnings(secret), ...channelWarnings(context, project, settings.channel)];
        return { agent: shown(agent, edit.role), token, warnings };
      }),

    renewToken: (caller, name) =>
      administer(caller, 'token', name, async (edit) => {
        const { token, tokenHash } = newAgentToken();
        const agent = await findAgent(context, caller.project, name);
        await edit.commit({}, () => agents.put({ ...agent, tokenHash }));
        return token;
      }),

    remove: (caller, name) =>
      administer(caller, 'delete', name, async (edit) => {
        const { id } = await findAgent(context, caller.project, name);
        await assertUnused(caller.project, name);
        await edit.commit({}, () => agents.remove(id));
      }),
  };
}

function shown({ name, settings, sealedSecret, createdAt }: AgentRecord, role: Role): Agent {
  const visible = hasRight(role, 'administer') ? settings : { ...settings, webhook_url: undefined };
  return { name, settings: visible, hasSecret: sealedSecret !== undefined, createdAt };
}

async function linkProblems(context: TriggerContext, project: string, written?: Json): Promise<Problem[]> {
  const existing = new Set(await context.runbooks.slugs(project));
  const slugs = agentSchema.shape.runbooks.safeParse(written).data ?? [];
  const problems: Problem[] = [];
  for (const [index, slug] of slugs.entries()) {
    if (existing.has(slug)) continue;
    problems.push({
      path: ['runbooks', index],
      message: (await noSuchRunbook(context, project, slug)).reason,
    });
  }
  return problems;
}

function webhookProblems({ webhook_url, secret }: JsonObject, before?: AgentRecord): Problem[] {
  const url = URL.parse(textIn(webhook_url) ?? '');
  if (!url) return [];
  const isSigned = textIn(secret) || before?.sealedSecret;
  return [
    ...(url.username || url.password
      ? [{ path: ['webhook_url'], message: msg('agents.urlCredentials') }]
      : []),
    ...(isSigned ? [] : [{ path: ['secret'], message: msg('agents.needsSecret') }]),
  ];
}
