import { expect, test } from 'vitest';
import type { Decision } from '../../src/core/proposal.ts';
import { proposalCard } from '../../src/views/triggers/proposal.ts';
import { textOf } from './reading.ts';

const by = { kind: 'person', id: 'ann@example.com' } as const;

const offer = (decision: Decision) =>
  proposalCard(
    { locale: 'en', now: 0, urlOf: () => '' },
    {
      ...{ id: 'p', project: 'default', at: 0, openUntil: 1, inputs: {}, decision },
      from: { kind: 'trigger', name: 'incidents' },
      runbook: { slug: 'triage', name: 'Triage', versionId: 'v' },
      trigger: { type: 'incident_channel' },
      channel: { service: 'slack', id: 'C1' },
    },
  );

test.each<Decision>([
  { status: 'open' },
  { status: 'accepted', by, run: { id: 'r', number: 1 } },
  { status: 'dismissed', by },
  { status: 'expired' },
])('an offer asks for someone to start it only while it is open: $status', (decision) => {
  expect(textOf(offer(decision)).includes('has to start it')).toBe(decision.status === 'open');
});
