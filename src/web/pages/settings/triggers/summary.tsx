import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Firing, Trigger } from '../../../../api/openapi/replies/integrations.ts';
import { StatusBadge } from '../../../common/status.tsx';
import { Badge, type Tone } from '../../../kit/badge.tsx';
import { runLink } from '../../../lib/links.ts';
import { type Text, useText } from '../../../lib/text.ts';

const TONES: Partial<Record<Firing['outcome'], Tone>> = {
  held_by_cooldown: 'attention',
  held_by_rate: 'attention',
  missed: 'danger',
  dropped: 'danger',
  failed: 'danger',
};

export function causeOf({ source, pattern = '', cron, timezone }: Trigger, t: Text): string {
  if (source) return t(`settingsPage.source_${source}`);
  return cron ? `${cron} (${timezone})` : pattern;
}

export function TriggerBadges({ trigger: { type, enabled, held_back } }: { trigger: Trigger }): ReactNode {
  const t = useText();
  return (
    <>
      <Badge>{t(`settingsPage.type_${type}`)}</Badge>
      {!enabled && <Badge tone="attention">{t('settingsPage.off')}</Badge>}
      {held_back > 0 && <Badge tone="attention">{t('settingsPage.heldBack', { n: held_back })}</Badge>}
    </>
  );
}

export function Outcome({ firing: { outcome, run } }: { firing: Firing }): ReactNode {
  const t = useText();
  if (!run) return <Badge tone={TONES[outcome]}>{t(`settingsPage.outcome_${outcome}`)}</Badge>;
  return (
    <>
      <Link to={runLink(run.id)}>#{run.number}</Link> <StatusBadge status={run.status} />
    </>
  );
}
