import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { List, RunRowJson } from '../../../api/wire.ts';
import { useGrowingList } from '../../common/queries.ts';
import { Starter } from '../../common/starter.tsx';
import { ModeBadge, StatusBadge } from '../../common/status.tsx';
import { Badge } from '../../kit/badge.tsx';
import { Row } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { ShowMore } from '../../kit/show-more.tsx';
import { EmptyState } from '../../kit/splash.tsx';
import { type Column, Table } from '../../kit/table.tsx';
import { elapsed } from '../../lib/format.ts';
import { runLink } from '../../lib/links.ts';
import { useText } from '../../lib/text.ts';
import type { OfWhole } from './use-change.ts';

const PAGE_LENGTH = 25;
const REFRESH_MS = 10_000;

export function History({ runbook: { slug } }: OfWhole): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const search = new URLSearchParams({ runbook: slug, branches: 'false', limit: String(PAGE_LENGTH) });
  const query = useGrowingList<List<RunRowJson>>(`/runs?${search}`, REFRESH_MS);
  const runs = query.data?.flatMap(({ items }) => items) ?? [];
  const columns: Column<RunRowJson>[] = [
    {
      key: 'run',
      header: t('runbooksPage.runNumber'),
      main: true,
      cell: ({ id, number, status, mode, parent_id }) => (
        <Row>
          <Link to={runLink(id)}>#{number}</Link>
          <StatusBadge status={status} />
          <ModeBadge mode={mode} />
          {parent_id && <Badge>{t('runbooksPage.child')}</Badge>}
        </Row>
      ),
    },
    {
      key: 'by',
      header: t('web.startedBy'),
      cell: (run) => <Starter run={run} />,
    },
    { key: 'at', header: t('web.started'), cell: (run) => <RelativeTime time={run.started_at} /> },
    { key: 'took', header: t('web.took'), cell: (run) => elapsed(run.started_at, run.ended_at) },
  ];
  return (
    <>
      <Loaded query={query}>
        {() =>
          runs.length > 0 ? (
            <Table
              label={t('runbooksPage.history')}
              columns={columns}
              rows={runs}
              rowKey={({ id }) => id}
              onOpen={({ id }) => navigate(runLink(id))}
            />
          ) : (
            <EmptyState title={t('runbooksPage.noRuns')} />
          )
        }
      </Loaded>
      <ShowMore query={query} />
    </>
  );
}
