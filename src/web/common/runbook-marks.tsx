import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunbookSummaryJson } from '../../api/wire.ts';
import { Badge } from '../kit/badge.tsx';
import { None, Subtle } from '../kit/layout.tsx';
import { RelativeTime } from '../kit/relative-time.tsx';
import { duration } from '../lib/format.ts';
import { runLink } from '../lib/links.ts';
import { useText } from '../lib/text.ts';

export interface OfRunbook {
  runbook: RunbookSummaryJson;
}

const STATUS_TONES = { draft: 'neutral', active: 'good', disabled: 'attention' } as const;
const LATEST_TONES = {
  success: 'good',
  incomplete: 'danger',
  cancelled: 'neutral',
  in_progress: 'accent',
} as const;

export function RunbookStatus({
  runbook: { status },
}: {
  runbook: Pick<RunbookSummaryJson, 'status'>;
}): ReactNode {
  const t = useText();
  return <Badge tone={STATUS_TONES[status]}>{t(`runbooksPage.status_${status}`)}</Badge>;
}

export function LatestRun({ runbook: { latest_run: run } }: OfRunbook): ReactNode {
  const t = useText();
  if (!run?.badge) return <None />;
  return (
    <Link to={runLink(run.id)}>
      <Badge tone={LATEST_TONES[run.badge]}>{t(`runbooksPage.latest_${run.badge}`)}</Badge>
    </Link>
  );
}

export function Estimate({ runbook: { estimated_minutes: minutes } }: OfRunbook): ReactNode {
  return minutes ? duration(minutes * 60) : <None />;
}

/** The rate is of completed runs alone, so the others always stand beside it. */
export function SuccessRate({ runbook: { figures } }: OfRunbook): ReactNode {
  const t = useText();
  const { success_rate: rate, failed, cancelled } = figures;
  return (
    <>
      {/* Rounded down, so that 100% means every one. */}
      {rate === null ? <None /> : `${Math.floor(Math.round(rate * 1e6) / 1e4)}%`}{' '}
      {failed + cancelled > 0 && (
        <small>
          <Subtle>{t('runbooksPage.unfinished', { failed, cancelled })}</Subtle>
        </small>
      )}
    </>
  );
}

export function LastRun({ runbook: { figures } }: OfRunbook): ReactNode {
  const t = useText();
  return figures.last_run_at ? (
    <RelativeTime time={figures.last_run_at} />
  ) : (
    <Subtle>{t('runbooksPage.neverRun')}</Subtle>
  );
}
