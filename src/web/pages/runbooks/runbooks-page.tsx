import { type ReactNode, useState } from 'react';
import { useSearchParams } from 'wouter';
import type { List, RunbookSummaryJson } from '../../../api/wire.ts';
import { useRead } from '../../common/queries.ts';
import { Badge } from '../../kit/badge.tsx';
import { Button, LinkButton } from '../../kit/button.tsx';
import { Input } from '../../kit/field.tsx';
import { Page, PageHeader } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { EmptyState } from '../../kit/splash.tsx';
import { Tabs } from '../../kit/tabs.tsx';
import { useRight } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { type Filter, filterIn, inTab, matching, paramsOf, sorted, TABS } from './filter.ts';
import { RunbookTable } from './runbook-table.tsx';
import styles from './runbooks.module.css';
import { TagFilter } from './tag-filter.tsx';

const ROWS_AT_ONCE = 50;

export function RunbooksPage(): ReactNode {
  const t = useText();
  const mayEdit = useRight('edit');
  const query = useRead<List<RunbookSummaryJson>>('/runbooks');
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
      <Loaded query={query}>
        {({ items }) =>
          items.length > 0 ? (
            <Runbooks all={items} />
          ) : (
            <EmptyState title={t('runbooksPage.noneTitle')}>
              <p>{t(mayEdit ? 'runbooksPage.none' : 'runbooksPage.noneToSee')}</p>
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}

function Runbooks({ all }: { all: RunbookSummaryJson[] }): ReactNode {
  const t = useText();
  const [params, setParams] = useSearchParams();
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const filter = filterIn(params);
  const found = matching(all, filter);
  const rows = sorted(inTab(found, filter.tab), filter.sort);
  function change(changed: Partial<Filter>): void {
    setParams(paramsOf({ ...filter, ...changed }), { replace: true });
    setLimit(ROWS_AT_ONCE);
  }
  const tabs = TABS.map((value) => ({
    value,
    label: t(`runbooksPage.status_${value}`),
    badge: <Badge>{inTab(found, value).length}</Badge>,
  }));
  return (
    <Tabs label={t('runbooksPage.status')} value={filter.tab} tabs={tabs} onChange={(tab) => change({ tab })}>
      <search className={styles.filters}>
        <Input
          type="search"
          hideLabel
          label={t('runbooksPage.search')}
          placeholder={t('runbooksPage.search')}
          value={filter.words}
          onChange={(words) => change({ words })}
        />
        <TagFilter runbooks={all} chosen={filter.tags} onChange={(tags) => change({ tags })} />
      </search>
      {rows.length > 0 ? (
        <RunbookTable rows={rows.slice(0, limit)} sort={filter.sort} onSort={(sort) => change({ sort })} />
      ) : (
        <EmptyState title={t('runbooksPage.noMatch')}>
          <Button onClick={() => change({ tab: 'all', words: '', tags: [] })}>
            {t('runbooksPage.clearFilters')}
          </Button>
        </EmptyState>
      )}
      {rows.length > limit && (
        <Button onClick={() => setLimit(limit + ROWS_AT_ONCE)}>{t('web.showMore')}</Button>
      )}
    </Tabs>
  );
}
