import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Agent, Trigger } from '../../../api/openapi/replies/integrations.ts';
import type { List } from '../../../api/wire.ts';
import { useRead } from '../../common/queries.ts';
import { Badge } from '../../kit/badge.tsx';
import { Row, Section, Subtle } from '../../kit/layout.tsx';
import { ErrorNotice } from '../../kit/notice.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { runbookLink, triggerLink } from '../../lib/links.ts';
import { useText } from '../../lib/text.ts';
import type { OfWhole } from './use-change.ts';

export function UsedBy({ runbook: { slug, called_by: callers } }: OfWhole): ReactNode {
  const t = useText();
  const filter = new URLSearchParams({ runbook: slug });
  const triggers = useRead<List<Trigger>>(`/triggers?${filter}`);
  const agents = useRead<List<Agent>>(`/agents?${filter}`);
  return (
    <Section title={t('runbooksPage.usedBy')}>
      {triggers.data?.items.map(({ name, type, next_times: [next] = [] }) => (
        <Row key={name}>
          <Link to={triggerLink(name)}>{name}</Link>
          <Badge>{t(`runbooksPage.user_${type}`)}</Badge>
          {next && (
            <Subtle>
              <RelativeTime time={next} />
            </Subtle>
          )}
        </Row>
      ))}
      {agents.data?.items.map(({ name }) => (
        <Row key={name}>
          {name}
          <Badge>{t('runbooksPage.user_agent')}</Badge>
        </Row>
      ))}
      {callers.map((caller) => (
        <Row key={caller}>
          <Link to={runbookLink(caller)}>{caller}</Link>
          <Badge>{t('runbooksPage.user_runbook')}</Badge>
        </Row>
      ))}
      {callers.length === 0 && triggers.data?.items.length === 0 && agents.data?.items.length === 0 && (
        <Subtle>{t('runbooksPage.unused')}</Subtle>
      )}
      <ErrorNotice error={triggers.error ?? agents.error} />
    </Section>
  );
}
