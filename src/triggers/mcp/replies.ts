import type { Proposal } from '../../core/proposal.ts';
import type { Definition } from '../../definition/schema/definition.ts';
import { definitionOf, type PinnedRun } from '../../engine/plan.ts';
import { stateOf } from '../../engine/run-state.ts';
import type { RunbookRecord } from '../../store/runbook-model.ts';
import { shorten } from '../../text/shorten.ts';
import { translate } from '../../text/translate.ts';
import type { TriggerOptions } from '../options.ts';

const OUTPUT_LENGTH = 8000;

export function summaryJson({ slug, name, description, tags, estimatedMinutes }: RunbookRecord): object {
  return { slug, name, description, tags, estimated_minutes: estimatedMinutes };
}

export function runbookJson(runbook: RunbookRecord & { definition: Definition }): object {
  const { knowledge, inputs, steps } = runbook.definition;
  return {
    ...summaryJson(runbook),
    knowledge,
    inputs,
    steps: steps.map(({ name, type, description }) => ({ name, type, description })),
  };
}

export function proposalJson(options: TriggerOptions, proposal: Proposal, started?: PinnedRun): object {
  const { id, runbook, inputs, decision, openUntil } = proposal;
  return {
    id,
    runbook: runbook.slug,
    inputs,
    status: decision.status,
    expires_at: new Date(openUntil).toISOString(),
    decided_by: 'by' in decision ? decision.by.id : undefined,
    run: started && runJson(options, started),
  };
}

function runJson({ urlOf, locale }: TriggerOptions, pinned: PinnedRun): object {
  const { header, status } = pinned.run;
  const steps = definitionOf(pinned).steps.map(({ name }) => {
    const { status, output, error } = stateOf(pinned.run, name);
    const text = JSON.stringify(output ?? null);
    return {
      name,
      status,
      ...(text.length > OUTPUT_LENGTH ? { output_start: shorten(text, OUTPUT_LENGTH) } : { output }),
      error: error && translate(error, locale),
    };
  });
  return { number: header.number, mode: header.mode, status, url: urlOf(header), steps };
}
