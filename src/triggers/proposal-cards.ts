import { withProposal } from '../services/proposals.ts';
import { proposalCard } from '../views/triggers/proposal.ts';
import { type TriggerOptions, viewOf } from './options.ts';

/** Brings up to date the card of each proposal that is new, decided or expired. */
export async function showDueProposals(options: TriggerOptions, closing: AbortSignal): Promise<void> {
  for (const id of await options.proposals.due(options.clock())) {
    if (closing.aborted) return;
    await withProposal(options, id, async (proposal) => {
      await options.announce({
        key: `proposal:${id}`,
        project: proposal.project,
        to: { channel: proposal.channel },
        card: (locale) => proposalCard(viewOf(options, locale), proposal),
        needsPerson: true,
      });
      await options.proposals.noteShown(proposal);
    });
  }
}
