import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../core/json.ts';
import type { Proposal } from '../../core/proposal.ts';
import { Refusal } from '../../core/refusal.ts';
import { resolveInputs } from '../../definition/inputs.ts';
import { quoted } from '../../definition/listed.ts';
import type { Definition } from '../../definition/schema/definition.ts';
import { agentOf } from '../../definition/schema/trigger.ts';
import { normalSlug } from '../../definition/slug.ts';
import type { PinnedRun } from '../../engine/plan.ts';
import type { AgentRecord } from '../../store/agents.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { attempting, commit } from '../audited.ts';
import type { Caller } from '../context.ts';
import { unfitToStart } from '../runs/start.ts';
import { channelFor } from '../triggers/channels.ts';
import type { TriggerContext } from '../triggers/context.ts';

export const PROPOSAL_LIMITS = { perHour: 20, openSeconds: 3600, reasonLength: 1000, inputCharacters: 2000 };

interface ProposalRequest {
  runbook: string;
  inputs: JsonObject;
  reason: string;
  /** The id of an incident that was handed to this agent. */
  incident?: string;
}

/** All that an agent can do. */
export interface Desk {
  /** Those that are linked to it and could start now. */
  runbooks(): Promise<RunbookRecord[]>;
  runbook(slug: string): Promise<RunbookRecord & { definition: Definition }>;
  /** Proposing what is still open gives that proposal again. */
  propose(request: ProposalRequest): Promise<Proposal>;
  follow(id: string): Promise<{ proposal: Proposal; started?: PinnedRun }>;
}

const HOUR = 3_600_000;

export async function openDesk(context: TriggerContext, token: string): Promise<Desk> {
  const agent = await context.agents.withToken(token);
  if (!agent) throw new Refusal('unauthenticated', msg('agents.badToken'));
  const { project, name, settings } = agent;
  const caller: Caller = { actor: { kind: 'program', id: name }, surface: 'mcp', project };

  async function runbooks(): Promise<RunbookRecord[]> {
    return (await context.runbooks.list(project, settings.runbooks)).filter((each) => !unfitToStart(each));
  }

  /** One that is not linked is as absent as one that never was. */
  async function runbook(typed: string): ReturnType<Desk['runbook']> {
    const linked = await runbooks();
    const found = linked.find(({ slug }) => slug === normalSlug(typed));
    if (found) return { ...found, definition: (await context.versions.get(found.versionId)).definition };
    const problem = msg('agents.notLinked', { slug: quoted(typed) });
    throw new Refusal(
      'not_found',
      withSuggestion(
        problem,
        typed,
        linked.map(({ slug }) => slug),
      ),
    );
  }

  return {
    runbooks,
    runbook,

    propose(request) {
      const deed = { action: 'proposal.create', target: request.runbook };
      return attempting(context, caller, deed, async () => {
        const { slug, name: title, versionId, definition } = await runbook(request.runbook);
        assertReadable(request.inputs);
        const at = context.clock();
        const draft: Proposal = {
          id: randomUUID(),
          project,
          from: { kind: 'agent', name },
          runbook: { slug, name: title, versionId },
          inputs: resolveInputs(definition.inputs, request.inputs),
          reason: request.reason,
          ...(await backgroundOf(context, agent, request.incident)),
          at,
          openUntil: at + PROPOSAL_LIMITS.openSeconds * 1000,
          decision: { status: 'open' },
        };
        const proposal = await context.editLock(`agent:${agent.id}`, async () => {
          const same = await admitProposal(context, draft);
          const done = { ...deed, details: { id: draft.id, reason: request.reason } };
          if (!same) await commit(context, caller, done, () => context.proposals.add(draft));
          return same ?? draft;
        });
        context.wakeTriggers();
        return proposal;
      });
    },

    async follow(id) {
      const proposal = await context.proposals.get(id);
      const isOwn =
        proposal?.project === project && isDeepStrictEqual(proposal.from, { kind: 'agent', name });
      if (!isOwn || proposal.at < agent.createdAt || !settings.runbooks.includes(proposal.runbook.slug))
        throw new Refusal('not_found', msg('agents.noSuchProposal'));
      const { decision } = proposal;
      if (decision.status !== 'accepted') return { proposal };
      return { proposal, started: await context.runStore.reader.read(decision.run.id) };
    },
  };
}

/** Nobody should be asked to accept values that the card has no room to show. */
function assertReadable(inputs: JsonObject): void {
  const [size, limit] = [JSON.stringify(inputs).length, PROPOSAL_LIMITS.inputCharacters];
  if (size > limit) throw new Refusal('too_large', msg('agents.inputsTooLong', { size, limit }));
}

/** Gives the open proposal that this one repeats, if there is one. A new one must be within the limit. */
async function admitProposal({ proposals }: TriggerContext, draft: Proposal): Promise<Proposal | undefined> {
  const recent = await proposals.ofAgent(draft.project, draft.from.name, draft.at - HOUR);
  const gist = ({ runbook, inputs, trigger, channel }: Proposal): unknown => [
    runbook,
    inputs,
    trigger,
    channel,
  ];
  const same = recent.find(
    (other) => other.decision.status === 'open' && isDeepStrictEqual(gist(other), gist(draft)),
  );
  if (same) return same;
  const limit = PROPOSAL_LIMITS.perHour;
  const oldest = recent[limit - 1];
  if (oldest) {
    const seconds = Math.ceil((oldest.at + HOUR - draft.at) / 1000);
    throw new Refusal('conflict', msg('agents.tooManyProposals', { limit, seconds }));
  }
  return undefined;
}

/** A proposal about an incident goes where that incident's run would have, and knows what that run would. */
async function backgroundOf(
  context: TriggerContext,
  { project, name, settings }: AgentRecord,
  incidentId: string | undefined,
): Promise<Pick<Proposal, 'trigger' | 'channel' | 'incident'>> {
  if (incidentId === undefined)
    return { trigger: { type: 'agent' }, channel: await channelFor(context, project, settings.channel) };
  const firing = await context.firings.withOccasion(incidentId);
  const policy = firing && (await context.triggers.get(firing.trigger));
  if (!firing || policy?.project !== project || agentOf(policy.settings) !== name)
    throw new Refusal('not_found', msg('agents.noSuchIncident'));
  const { facts, incident } = firing.occasion;
  const named = policy.settings.channel;
  const channel =
    (!named && incident?.channel) || (await channelFor(context, project, named ?? settings.channel));
  return { trigger: { ...facts, type: 'agent' }, channel, incident: firing.label };
}
