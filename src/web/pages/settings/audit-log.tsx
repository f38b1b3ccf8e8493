import { type ReactNode, useState } from 'react';
import type { AuditEntry } from '../../../api/openapi/replies/people.ts';
import type { List } from '../../../api/wire.ts';
import { asText } from '../../../core/json.ts';
import { Badge } from '../../kit/badge.tsx';
import { PageHeader, Subtle } from '../../kit/layout.tsx';
import { fullTime } from '../../lib/format.ts';
import { useProjectApi } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { AuditFilter } from './audit-filter.tsx';
import { Entry, Listing } from './parts/listing.tsx';
import { usePages } from './parts/paging.tsx';

export function AuditLog(): ReactNode {
  const t = useText();
  const [search, setSearch] = useState('');
  return (
    <>
      <PageHeader title={t('settingsPage.audit')}>{t('settingsPage.auditAbout')}</PageHeader>
      <AuditFilter onChange={setSearch} />
      {/* Keyed, so that a new filter begins at its first page. */}
      <Entries key={search} search={search} />
    </>
  );
}

function Entries({ search }: { search: string }): ReactNode {
  const t = useText();
  const url = `${useProjectApi()}/audit?${search}`;
  const { query, pager } = usePages<List<AuditEntry>>(url);
  return (
    <>
      <Listing query={{ data: query.data?.items, error: query.error }} empty={t('settingsPage.auditNoMatch')}>
        {({ id, at, actor, surface, action, target, outcome, reason, details }) => (
          <Entry
            key={id}
            title={<code>{action}</code>}
            badges={
              <>
                {target}
                {outcome === 'refused' && <Badge tone="danger">{t('settingsPage.refused')}</Badge>}
              </>
            }
            lines={{
              who: `${actor.id} · ${t(`settingsPage.surface_${surface}`)}`,
              reason,
              details: detailsText(details),
            }}
            actions={
              <Subtle>
                <time dateTime={at}>{fullTime(at)}</time>
              </Subtle>
            }
          />
        )}
      </Listing>
      {pager}
    </>
  );
}

function detailsText(details: AuditEntry['details']): string {
  return Object.entries(details)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}: ${asText(value)}`)
    .join(' · ');
}
