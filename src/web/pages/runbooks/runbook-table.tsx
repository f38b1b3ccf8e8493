import { memo, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { RunbookSummaryJson } from '../../../api/wire.ts';
import {
  Estimate,
  LastRun,
  LatestRun,
  type OfRunbook,
  RunbookStatus,
  SuccessRate,
} from '../../common/runbook-marks.tsx';
import { Badge } from '../../kit/badge.tsx';
import { Row } from '../../kit/layout.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { type Column, type Sort, Table } from '../../kit/table.tsx';
import { runbookLink } from '../../lib/links.ts';
import { useText } from '../../lib/text.ts';
import { isSortable } from './filter.ts';
import styles from './runbooks.module.css';

interface Props {
  rows: readonly RunbookSummaryJson[];
  sort: Sort;
  onSort(sort: Sort): void;
}

const TAGS_SHOWN = 3;

const CELLS = [
  ['status', RunbookStatus],
  ['name', Name],
  ['latest', LatestRun],
  ['estimate', Estimate],
  ['rate', SuccessRate],
  ['runs', ({ runbook }: OfRunbook) => runbook.figures.runs],
  ['last', LastRun],
  ['updated', ({ runbook }: OfRunbook) => <RelativeTime time={runbook.updated_at} />],
] as const;

/** Typing in the search draws again only the rows that it brings in. */
const STEADY_CELLS = CELLS.map(([key, Cell]) => [key, memo<OfRunbook>(Cell)] as const);

export function RunbookTable(props: Props): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const columns = STEADY_CELLS.map(
    ([key, Cell]): Column<RunbookSummaryJson> => ({
      key,
      header: t(`runbooksPage.${key}`),
      main: key === 'name',
      bare: key === 'status',
      sortable: isSortable(key),
      cell: (runbook) => <Cell runbook={runbook} />,
    }),
  );
  return (
    <Table
      {...props}
      label={t('web.runbooks')}
      columns={columns}
      rowKey={({ slug }) => slug}
      onOpen={({ slug }) => navigate(runbookLink(slug))}
    />
  );
}

function Name({ runbook: { slug, name, tags } }: OfRunbook): ReactNode {
  const rest = tags.slice(TAGS_SHOWN);
  return (
    <Row>
      <Link to={runbookLink(slug)} className={styles.name}>
        {name}
      </Link>
      {[...new Set(tags.slice(0, TAGS_SHOWN))].map((tag) => (
        <Badge key={tag}>{tag}</Badge>
      ))}
      {rest.length > 0 && (
        <span title={rest.join(', ')}>
          <Badge>+{rest.length}</Badge>
        </span>
      )}
    </Row>
  );
}
