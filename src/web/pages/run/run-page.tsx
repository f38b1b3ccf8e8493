import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'wouter';
import type { RunViewJson } from '../../../api/wire.ts';
import { Values } from '../../common/code.tsx';
import type { FlowSource } from '../../common/flow/graph.ts';
import { Flow } from '../../common/flow/index.tsx';
import { LoadedPage } from '../../common/loaded-page.tsx';
import { useRead } from '../../common/queries.ts';
import { Starter } from '../../common/starter.tsx';
import { ModeBadge, StatusBadge } from '../../common/status.tsx';
import { Facts, PageHeader, Section } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Notice } from '../../kit/notice.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { Tabs } from '../../kit/tabs.tsx';
import { isRefusal } from '../../lib/api.ts';
import { elapsed } from '../../lib/format.ts';
import { runbookLink, runLink } from '../../lib/links.ts';
import { useText } from '../../lib/text.ts';
import { Decision } from './decision.tsx';
import { Acts } from './log.tsx';
import styles from './run.module.css';
import { RunActions } from './run-actions.tsx';
import { addressOf, stepsByName } from './run-state.ts';
import { RunSteps } from './steps.tsx';
import type { OfView } from './use-act.ts';

const REFRESH_MS = 1000;

export function RunPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useRead<RunViewJson>(`${addressOf(id)}/view`, {
    refetchInterval: ({ state }) => !state.data?.ended_at && !isRefusal(state.error) && REFRESH_MS,
    // The next poll is the retry, and meanwhile the page should say that it is behind.
    retry: false,
    gcTime: 0,
  });
  return <LoadedPage query={query}>{(run) => <Run key={run.id} run={run} />}</LoadedPage>;
}

function Run({ run }: OfView): ReactNode {
  const t = useText();
  const [tab, setTab] = useState<'steps' | 'flow'>('steps');
  const [selected, select] = useState<string>();
  return (
    <>
      <PageHeader
        title={`${run.name} #${run.number}`}
        parent={{ to: runbookLink(run.runbook, 'history'), label: run.runbook }}
        badges={
          <>
            <span role="status">
              <StatusBadge status={run.waiting?.status ?? run.status} />
            </span>
            <ModeBadge mode={run.mode} />
          </>
        }
        actions={<RunActions run={run} />}
      />
      <Warnings run={run} />
      <Decision run={run} />
      <div className={styles.columns}>
        <div className={styles.column}>
          <Tabs
            label={t('runPage.steps')}
            value={tab}
            tabs={[
              { value: 'steps', label: t('runPage.steps') },
              { value: 'flow', label: t('web.flow') },
            ]}
            onChange={(chosen) => {
              select(undefined);
              setTab(chosen);
            }}
          >
            {tab === 'steps' ? (
              <RunSteps run={run} selected={selected} />
            ) : (
              <RunFlow
                run={run}
                onSelect={(step) => {
                  select(step);
                  setTab('steps');
                }}
              />
            )}
          </Tabs>
        </div>
        <div className={styles.column}>
          <About run={run} />
          <Acts run={run} />
        </div>
      </div>
    </>
  );
}

function Warnings({ run: { error, alarms, warnings, status, lock } }: OfView): ReactNode {
  const t = useText();
  return (
    <>
      {error && <Notice tone="danger">{error}</Notice>}
      {alarms.map((alarm) => (
        <Notice key={alarm} tone="danger">
          {alarm}
        </Notice>
      ))}
      {warnings.map((warning) => (
        <Notice key={warning} tone="attention">
          {warning}
        </Notice>
      ))}
      {status === 'queued' && lock && (
        <Notice tone="attention">
          {t('runPage.queued', { key: lock.key })}{' '}
          {lock.holder && <Link to={runLink(lock.holder)}>{t('runPage.holder')}</Link>}
        </Notice>
      )}
    </>
  );
}

function RunFlow({ run, onSelect }: OfView & { onSelect(step: string): void }): ReactNode {
  const query = useRead<FlowSource>(`${addressOf(run.id)}/steps`, { staleTime: 'static' });
  const statuses = new Map([...stepsByName(run)].map(([name, { status }]) => [name, status]));
  return <Loaded query={query}>{(definition) => <Flow {...{ definition, statuses, onSelect }} />}</Loaded>;
}

function About({ run }: OfView): ReactNode {
  const t = useText();
  const values = [
    [t('runPage.inputs'), run.inputs],
    [t('runPage.variables'), run.ctx],
  ] as const;
  return (
    <Section title={t('runPage.about')}>
      <Facts
        facts={[
          [t('web.startedBy'), <Starter key="starter" run={run} />],
          [t('web.started'), <RelativeTime key="started" time={run.started_at} />],
          [t('web.took'), elapsed(run.started_at, run.ended_at)],
          [t('runPage.lock'), run.lock && <code key="lock">{run.lock.key}</code>],
          [
            t('runPage.partOf'),
            run.parent_id && (
              <Link key="parent" to={runLink(run.parent_id)}>
                {t('runPage.parent')}
              </Link>
            ),
          ],
        ]}
      />
      {values.map(
        ([title, named]) =>
          Object.keys(named).length > 0 && (
            <div key={title}>
              <h3>{title}</h3>
              <Values values={named} />
            </div>
          ),
      )}
    </Section>
  );
}
