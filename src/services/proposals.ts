import type { Decision, Proposal } from '../core/proposal.ts';
import { Refusal } from '../core/refusal.ts';
import type { RunHeader, RunMode } from '../engine/header.ts';
import { idIn } from '../store/id-in.ts';
import { msg } from '../text/message.ts';
import { attempting, commit, type Done } from './audited.ts';
import type { Caller } from './context.ts';
import { authorize } from './rights.ts';
import { launch, runWithKey, startableBy } from './runs/start.ts';
import type { TriggerContext } from './triggers/context.ts';

export interface Proposals {
  /** Starts its run, with the caller as the starter. Of several who try, one does, and the others are told who. */
  accept(caller: Caller, id: string, mode: RunMode): Promise<RunHeader>;
  dismiss(caller: Caller, id: string): Promise<void>;
}

export function createProposals(context: TriggerContext): Proposals {
  async function decide<Result>(
    visitor: Caller,
    id: string,
    action: string,
    work: (caller: Caller, proposal: Proposal) => Promise<Result>,
  ): Promise<Result> {
    const found = await findProposal(context, id);
    const caller = { ...visitor, project: found.project };
    return attempting(context, caller, { action, target: found.runbook.slug }, async () => {
      await authorize(context, caller, 'run');
      return withProposal(context, id, (proposal) => {
        assertOpen(proposal.decision);
        return work(caller, proposal);
      }).finally(context.wakeTriggers);
    });
  }

  return {
    accept: (visitor, id, mode) =>
      decide(visitor, id, 'proposal.accept', async (caller, proposal) => {
        const { runbook, inputs, trigger, channel } = proposal;
        await assertStands(context, proposal);
        const startable = await startableBy(context, caller, runbook.slug);
        if (startable.runbook.versionId !== runbook.versionId)
          throw new Refusal('conflict', msg('agents.outdated', { slug: runbook.slug }));
        const request = { mode, inputs, trigger, channel, idempotencyKey: keyOf(id) };
        const { header } = (await launch(context, caller, startable, request)).run;
        await noteAccepted(context, proposal, header);
        return header;
      }),

    dismiss: (visitor, id) =>
      decide(visitor, id, 'proposal.dismiss', (caller, proposal) =>
        commit(context, caller, deedOn(proposal, 'proposal.dismiss'), () =>
          context.proposals.update({ ...proposal, decision: { status: 'dismissed', by: caller.actor } }),
        ),
      ),
  };
}

/** Does `work` with the proposal as it truly stands, while no process can decide it. */
export function withProposal<Result>(
  context: TriggerContext,
  id: string,
  work: (proposal: Proposal) => Promise<Result>,
): Promise<Result> {
  return context.editLock(keyOf(id), async () => {
    const stored = await findProposal(context, id);
    if (stored.decision.status !== 'open') return work(stored);
    // A crash may have fallen between starting its run and saying so.
    const started = await runWithKey(context, stored.project, keyOf(id));
    if (started) return work(await noteAccepted(context, stored, started.run.header));
    if (context.clock() < stored.openUntil) return work(stored);
    const expired: Proposal = { ...stored, decision: { status: 'expired' } };
    await context.proposals.update(expired);
    return work(expired);
  });
}

/** It follows from the run, so it can be done again until the proposal says so. */
async function noteAccepted(
  context: TriggerContext,
  proposal: Proposal,
  header: RunHeader,
): Promise<Proposal> {
  const { id, number, mode, project, startedBy: actor, surface } = header;
  const accepted: Proposal = {
    ...proposal,
    decision: { status: 'accepted', by: actor, run: { id, number, mode } },
  };
  const done = { ...deedOn(proposal, 'proposal.accept'), id: `${id}:accepted` };
  await commit(context, { actor, surface, project }, done, () => context.proposals.update(accepted));
  return accepted;
}

function deedOn({ id, from, runbook }: Proposal, action: string): Done {
  return { action, target: runbook.slug, details: { id, [from.kind]: from.name } };
}

async function findProposal({ proposals }: TriggerContext, id: string): Promise<Proposal> {
  const proposal = await proposals.get(id);
  if (!proposal) throw new Refusal('not_found', msg('agents.noSuchProposal'));
  return proposal;
}

function keyOf(id: string): string {
  return `proposal:${id}`;
}

function assertOpen(decision: Decision): void {
  if (decision.status === 'accepted')
    throw new Refusal(
      'conflict',
      msg('agents.alreadyAccepted', { by: decision.by.id, number: decision.run.number }),
    );
  if (decision.status === 'dismissed')
    throw new Refusal('conflict', msg('agents.alreadyDismissed', { by: decision.by.id }));
  if (decision.status === 'expired') throw new Refusal('conflict', msg('agents.expired'));
}

/** Deleting an agent, or unlinking a runbook, takes back what it had proposed. */
async function assertStands({ agents }: TriggerContext, { project, from, runbook }: Proposal): Promise<void> {
  if (from.kind !== 'agent') return;
  const agent = await agents.get(idIn(project, from.name));
  if (agent?.settings.runbooks.includes(runbook.slug)) return;
  throw new Refusal('conflict', msg('agents.withdrawn', { name: from.name, slug: runbook.slug }));
}
