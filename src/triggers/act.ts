import type { JsonObject } from '../core/json.ts';
import type { Proposal } from '../core/proposal.ts';
import { resolveInputs } from '../definition/inputs.ts';
import { agentOf } from '../definition/schema/trigger.ts';
import { renderFields } from '../expression/index.ts';
import { attempting, commit } from '../services/audited.ts';
import { launch } from '../services/runs/start.ts';
import { channelFor } from '../services/triggers/channels.ts';
import { scopeOf } from '../services/triggers/expressions.ts';
import { callerOfTrigger, maySetOff, startableByTrigger } from '../services/triggers/start.ts';
import type { Firing, PendingFiring, Verdict } from '../store/firings.ts';
import type { TriggerRecord } from '../store/triggers.ts';
import { HOUR, type TriggerOptions } from './options.ts';

const OFFER_MS = 24 * HOUR;

export function runKeyOf({ id }: Firing): string {
  return `firing:${id}`;
}

/** Starts the run, offers it, or hands the incident to an agent. Done again for one firing, it adds nothing. */
export function act(
  options: TriggerOptions,
  trigger: TriggerRecord,
  firing: PendingFiring,
): Promise<Verdict> {
  const { runbook } = trigger.settings;
  const agent = agentOf(trigger.settings) ?? '';
  const caller = callerOfTrigger(trigger);
  const deed = runbook
    ? { action: 'run.start', target: runbook }
    : { action: 'agent.hand_over', target: agent };
  return attempting(options, caller, deed, async () => {
    const { facts } = firing.occasion;
    const inputs = renderFields(trigger.settings.inputs, scopeOf(facts, options.clock()));
    if (runbook) return startOrOffer(options, trigger, firing, runbook, inputs);

    const { project, name } = trigger;
    const incident = { ...facts, id: firing.id, at: new Date(firing.at).toISOString() };
    const body = JSON.stringify({
      project,
      trigger: name,
      incident,
      inputs,
      mcp_url: `${options.publicUrl}/mcp`,
    });
    const handover = { trigger: trigger.id, agent, firing: firing.id, body };
    const done = { ...deed, id: firing.id, details: { incident: firing.label } };
    await commit(options, caller, done, () => options.handovers.add(firing.id, handover, options.clock()));
    return { outcome: 'handed_over' };
  });
}

async function startOrOffer(
  options: TriggerOptions,
  trigger: TriggerRecord,
  firing: PendingFiring,
  slug: string,
  inputs: JsonObject,
): Promise<Verdict> {
  const { project, name, settings } = trigger;
  const { facts, incident } = firing.occasion;
  const startable = await startableByTrigger(options, trigger, slug);

  if (incident && !(await maySetOff(options, trigger, slug, incident))) {
    const { name: title, versionId } = startable.runbook;
    const { definition } = await options.versions.get(versionId);
    const offer: Proposal = {
      id: firing.id,
      project,
      from: { kind: 'trigger', name },
      runbook: { slug, name: title, versionId },
      inputs: resolveInputs(definition.inputs, inputs),
      trigger: facts,
      channel: incident.channel,
      at: firing.at,
      openUntil: firing.at + OFFER_MS,
      decision: { status: 'open' },
    };
    const done = { id: firing.id, action: 'proposal.create', target: slug, details: { id: offer.id } };
    await commit(options, callerOfTrigger(trigger), done, () => options.proposals.add(offer));
    return { outcome: 'offered' };
  }

  const { run } = await launch(options, callerOfTrigger(trigger), startable, {
    mode: 'live',
    inputs,
    trigger: facts,
    channel:
      (!settings.channel && incident?.channel) || (await channelFor(options, project, settings.channel)),
    quiet: settings.announce === 'on_attention',
    idempotencyKey: runKeyOf(firing),
  });
  return { outcome: 'started', runId: run.header.id };
}
