import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import type { RunbookPageJson } from '../../../api/openapi/replies/runbooks.ts';
import { useGrowingList } from '../../common/queries.ts';
import { Badge } from '../../kit/badge.tsx';
import { Button, LinkButton } from '../../kit/button.tsx';
import { Input } from '../../kit/field.tsx';
import { Page, PageHeader } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { ShowMore } from '../../kit/show-more.tsx';
import { EmptyState } from '../../kit/splash.tsx';
import { Tabs } from '../../kit/tabs.tsx';
import { useRight } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { type Filter, filterIn, paramsOf, queryOf, TABS } from './filter.ts';
import { RunbookTable } from './runbook-table.tsx';
import styles from './runbooks.module.css';
import { TagFilter } from './tag-filter.tsx';

const REFRESH_MS = 15_000;
const LONGEST_SEARCH = 300;

export function RunbooksPage(): ReactNode {
  const t = useText();
  const mayEdit = useRight('edit');
  const [params, setParams] = useSearchParams();
  const filter = filterIn(params);
  const query = useGrowingList<RunbookPageJson>(`/runbooks?${queryOf(filter)}`, REFRESH_MS);
  const change = (changed: Partial<Filter>): void =>
    setParams(paramsOf({ ...filter, ...changed }), { replace: true });
  return (
    <Page>
      <PageHeader
        title={t('web.runbooks')}
        actions={
          mayEdit && (
            <LinkButton to="/runbooks/new" look="primary">
              {t('runbooksPage.create')}
            </LinkButton>
          )
        }
      />
      {query.data?.[0]?.overview?.total === 0 ? (
        <EmptyState title={t('runbooksPage.noneTitle')}>
          <p>{t(mayEdit ? 'runbooksPage.none' : 'runbooksPage.noneToSee')}</p>
        </EmptyState>
      ) : (
        <Runbooks query={query} filter={filter} change={change} />
      )}
    </Page>
  );
}

interface Props {
  query: UseInfiniteQueryResult<RunbookPageJson[]>;
  filter: Filter;
  change(changed: Partial<Filter>): void;
}

function Runbooks({ query, filter, change }: Props): ReactNode {
  const t = useText();
  const { counts, tags = [] } = query.data?.[0]?.overview ?? {};
  // A runbook that moved between the reading of two pages may be in both.
  const rows = [
    ...new Map(query.data?.flatMap(({ items }) => items.map((item) => [item.slug, item]))).values(),
  ];
  const tabs = TABS.map((value) => ({
    value,
    label: t(`runbooksPage.status_${value}`),
    badge: counts && (
      <Badge>{value === 'all' ? counts.draft + counts.active + counts.disabled : counts[value]}</Badge>
    ),
  }));
  return (
    <Tabs label={t('runbooksPage.status')} value={filter.tab} tabs={tabs} onChange={(tab) => change({ tab })}>
      <search className={styles.filters}>
        <Input
          type="search"
          hideLabel
          maxLength={LONGEST_SEARCH}
          label={t('runbooksPage.search')}
          placeholder={t('runbooksPage.search')}
          value={filter.words}
          onChange={(words) => change({ words })}
        />
        <TagFilter known={tags} chosen={filter.tags} onChange={(tags) => change({ tags })} />
      </search>
      <Loaded query={query}>
        {() =>
          rows.length > 0 ? (
            <RunbookTable rows={rows} sort={filter.sort} onSort={(sort) => change({ sort })} />
          ) : (
            <EmptyState title={t('runbooksPage.noMatch')}>
              <Button onClick={() => change({ tab: 'all', words: '', tags: [] })}>
                {t('runbooksPage.clearFilters')}
              </Button>
            </EmptyState>
          )
        }
      </Loaded>
      <ShowMore query={query} />
    </Tabs>
  );
}
