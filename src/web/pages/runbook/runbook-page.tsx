import type { ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import type { RunbookJson } from '../../../api/wire.ts';
import { LoadedPage } from '../../common/loaded-page.tsx';
import { runbookAddress, useRead } from '../../common/queries.ts';
import { RunbookStatus } from '../../common/runbook-marks.tsx';
import { Badge } from '../../kit/badge.tsx';
import { PageHeader } from '../../kit/layout.tsx';
import { Tabs } from '../../kit/tabs.tsx';
import { runbookLink } from '../../lib/links.ts';
import { useText } from '../../lib/text.ts';
import { Actions } from './actions.tsx';
import { History } from './history.tsx';
import { Overview } from './overview.tsx';
import type { OfWhole } from './use-change.ts';
import { Versions } from './versions.tsx';

const TABS = ['overview', 'history', 'versions'] as const;
const PANELS = { overview: Overview, history: History, versions: Versions };

export function RunbookPage(): ReactNode {
  const { slug } = useParams<{ slug: string }>();
  const query = useRead<RunbookJson>(runbookAddress(slug));
  return (
    <LoadedPage query={query}>{(runbook) => <Runbook key={runbook.slug} runbook={runbook} />}</LoadedPage>
  );
}

function Runbook({ runbook }: OfWhole): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const named = useParams().tab;
  const tab = TABS.find((each) => each === named) ?? 'overview';
  const Panel = PANELS[tab];
  return (
    <>
      <PageHeader
        title={runbook.name}
        parent={{ to: '/runbooks', label: t('web.runbooks') }}
        badges={
          <>
            <RunbookStatus runbook={runbook} />
            {runbook.protected && <Badge>{t('runbooksPage.protected')}</Badge>}
            {runbook.callable_only && <Badge>{t('runbooksPage.callableOnly')}</Badge>}
          </>
        }
        actions={<Actions runbook={runbook} />}
      />
      <Tabs
        label={runbook.name}
        value={tab}
        tabs={TABS.map((value) => ({ value, label: t(`runbooksPage.${value}`) }))}
        onChange={(chosen) => navigate(runbookLink(runbook.slug, chosen), { replace: true })}
      >
        <Panel runbook={runbook} />
      </Tabs>
    </>
  );
}
