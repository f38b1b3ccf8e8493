import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { List, RunRowJson } from '../../../api/wire.ts';
import { ModeBadge, StatusBadge } from '../../common/status.tsx';
import { Badge } from '../../kit/badge.tsx';
import { Button } from '../../kit/button.tsx';
import { Row } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { EmptyState } from '../../kit/splash.tsx';
import { type Column, Table } from '../../kit/table.tsx';
import { api } from '../../lib/api.ts';
import { elapsed } from '../../lib/format.ts';
import { runLink } from '../../lib/links.ts';
import { useProjectApi } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import type { OfWhole } from './use-change.ts';

const PAGE_LENGTH = 25;
const REFRESH_MS = 10_000;

export function History({ runbook: { slug } }: OfWhole): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const address = `${useProjectApi()}/runs`;
  const query = useInfiniteQuery({
    queryKey: [address, 'history', slug],
    queryFn: ({ pageParam, signal }) =>
      api<List<RunRowJson>>(address, {
        query: { runbook: slug, branches: 'false', limit: PAGE_LENGTH, cursor: pageParam },
        signal,
      }),
    initialPageParam: '',
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    refetchInterval: REFRESH_MS,
  });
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
    { key: 'by', header: t('web.startedBy'), cell: (run) => run.started_by },
    { key: 'at', header: t('web.started'), cell: (run) => <RelativeTime time={run.started_at} /> },
    { key: 'took', header: t('web.took'), cell: (run) => elapsed(run.started_at, run.ended_at) },
  ];
  return (
    <>
      <Loaded query={query}>
        {(runs) =>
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
      {query.hasNextPage && (
        <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          {t('web.showMore')}
        </Button>
      )}
    </>
  );
}
