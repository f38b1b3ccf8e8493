import type { Decision, Proposal, Start } from '../core/proposal.ts';
import { Refusal } from '../core/refusal.ts';
import type { RunHeader, RunMode } from '../engine/header.ts';
import type { Started } from '../runner/create.ts';
import { idIn } from '../store/id-in.ts';
import { msg } from '../text/message.ts';
import { attempting, commit, type Done } from './audited.ts';
import type { Caller } from './context.ts';
import { authorize } from './rights.ts';
import { launch, runWithKey, startableBy } from './runs/start.ts';
import type { TriggerContext } from './triggers/context.ts';

export interface Proposals {
  /** Starts its live run, with the caller as the starter. Of several who try, one does, and the others are told who. */
  accept(caller: Caller, id: string): Promise<void>;
  /** Starts its one test run, and leaves it open. */
  test(caller: Caller, id: string): Promise<void>;
  dismiss(caller: Caller, id: string): Promise<void>;
}

export function createProposals(context: TriggerContext): Proposals {
  async function decide(
    visitor: Caller,
    id: string,
    action: string,
    work: (caller: Caller, proposal: Proposal) => Promise<unknown>,
  ): Promise<void> {
    const found = await findProposal(context, id);
    const caller = { ...visitor, project: found.project };
    await attempting(context, caller, { action, target: found.runbook.slug }, async () => {
      await authorize(context, caller, 'run');
      return withProposal(context, id, (proposal) => {
        assertOpen(proposal.decision);
        return work(caller, proposal);
      }).finally(context.wakeTriggers);
    });
  }

  return {
    accept: (visitor, id) =>
      decide(visitor, id, 'proposal.accept', async (caller, proposal) => {
        const { run } = await start(context, caller, proposal, 'live');
        await noteAccepted(context, proposal, run.header);
      }),

    test: (visitor, id) =>
      decide(visitor, id, 'run.start', async (caller, proposal) => {
        const { run, isNew } = await start(context, caller, proposal, 'test');
        const tested = startOf(run.header);
        await context.proposals.update({ ...proposal, tested });
        if (!isNew)
          throw new Refusal(
            'conflict',
            msg('agents.alreadyTested', { by: tested.by.id, number: tested.run.number }),
          );
      }),

    dismiss: (visitor, id) =>
      decide(visitor, id, 'proposal.dismiss', (caller, proposal) =>
        commit(context, caller, deedOn(proposal, 'proposal.dismiss'), () =>
          context.proposals.update({ ...proposal, decision: { status: 'dismissed', by: caller.actor } }),
        ),
      ),
  };
}

async function start(
  context: TriggerContext,
  caller: Caller,
  proposal: Proposal,
  mode: RunMode,
): Promise<Started> {
  const { id, runbook, inputs, trigger, channel } = proposal;
  await assertStands(context, proposal);
  const startable = await startableBy(context, caller, runbook.slug);
  if (startable.runbook.versionId !== runbook.versionId)
    throw new Refusal('conflict', msg('agents.outdated', { slug: runbook.slug }));
  return launch(context, caller, startable, {
    mode,
    inputs,
    trigger,
    channel,
    idempotencyKey: keyOf(id, mode),
  });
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
  const { id, project, startedBy: actor, surface } = header;
  const accepted: Proposal = { ...proposal, decision: { status: 'accepted', ...startOf(header) } };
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

function keyOf(id: string, mode: RunMode = 'live'): string {
  return `proposal:${id}:${mode}`;
}

function startOf({ id, number, startedBy }: RunHeader): Start {
  return { by: startedBy, run: { id, number } };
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
