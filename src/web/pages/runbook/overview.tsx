import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Estimate, LastRun, LatestRun, SuccessRate } from '../../common/runbook-marks.tsx';
import { Badge } from '../../kit/badge.tsx';
import { Facts, Prose, Row, Section, Stack } from '../../kit/layout.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { duration } from '../../lib/format.ts';
import { onDemand } from '../../lib/on-demand.tsx';
import { useText } from '../../lib/text.ts';
import styles from './runbook.module.css';
import { Steps } from './steps.tsx';
import { Switches } from './switches.tsx';
import type { OfWhole } from './use-change.ts';
import { UsedBy } from './used-by.tsx';

const Markdown = onDemand(async () => (await import('../../common/markdown.tsx')).Markdown);

export function Overview({ runbook }: OfWhole): ReactNode {
  const t = useText();
  const { knowledge } = runbook.resolved;
  return (
    <div className={styles.overview}>
      <Stack>
        <Basics runbook={runbook} />
        {knowledge && (
          <Section title={t('runbooksPage.knowledge')}>
            <Markdown text={knowledge} />
          </Section>
        )}
        <Steps runbook={runbook} />
      </Stack>
      <Stack>
        <Switches runbook={runbook} />
        <Section title={t('runbooksPage.figures')}>
          <Facts
            facts={[
              [t('runbooksPage.runs'), runbook.figures.runs],
              [t('runbooksPage.rate'), <SuccessRate key="rate" runbook={runbook} />],
              [t('runbooksPage.last'), <LastRun key="last" runbook={runbook} />],
              [t('runbooksPage.latest'), <LatestRun key="latest" runbook={runbook} />],
            ]}
          />
          <p className={styles.note}>{t('runbooksPage.figuresNote')}</p>
        </Section>
        <UsedBy runbook={runbook} />
      </Stack>
    </div>
  );
}

function Basics({ runbook }: OfWhole): ReactNode {
  const t = useText();
  const { description, tags, workers, resolved } = runbook;
  const inputs = Object.keys(resolved.inputs).join(', ');
  return (
    <Section title={t('runbooksPage.basics')}>
      <Prose>{description}</Prose>
      {tags.length > 0 && (
        <Row>
          {[...new Set(tags)].map((tag) => (
            <Link key={tag} to={`/runbooks?${new URLSearchParams({ tag })}`}>
              <Badge>{tag}</Badge>
            </Link>
          ))}
        </Row>
      )}
      <Facts
        facts={[
          [t('runbooksPage.slug'), <code key="slug">{runbook.slug}</code>],
          [t('runbooksPage.inputs'), inputs !== '' && inputs],
          [t('runbooksPage.estimate'), <Estimate key="estimate" runbook={runbook} />],
          [t('runbooksPage.maximum'), resolved.max_minutes && duration(resolved.max_minutes * 60)],
          [t('runbooksPage.lock'), resolved.lock && <code key="lock">{resolved.lock.key}</code>],
          [t('runbooksPage.workers'), workers.restricted && t(workers.allowed ? 'web.yes' : 'web.no')],
          [
            t('runbooksPage.updated'),
            <span key="updated">
              <RelativeTime time={runbook.updated_at} /> · {runbook.updated_by}
            </span>,
          ],
        ]}
      />
    </Section>
  );
}
