import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import type { ChildJson, RunJson, StepJson } from '../../../api/wire.ts';
import { StatusBadge, StatusIcon } from '../../common/status.tsx';
import { Badge } from '../../kit/badge.tsx';
import { Row, Subtle } from '../../kit/layout.tsx';
import { elapsed } from '../../lib/format.ts';
import { runLink } from '../../lib/links.ts';
import { type Text, useText } from '../../lib/text.ts';
import styles from './run.module.css';
import { stepsByName } from './run-state.ts';
import { StepDetails } from './step-details.tsx';

interface Props {
  run: RunJson;
  /** The step to open and go to. */
  selected?: string;
}

interface Within extends Props {
  latest: ReadonlyMap<string, StepJson>;
}

export function RunSteps(props: Props): ReactNode {
  const t = useText();
  const { run } = props;
  const within = { ...props, latest: stepsByName(run) };
  return (
    <div className={styles.steps}>
      <StepList {...within} steps={run.steps} />
      {run.finally.length > 0 && <h2>{t('web.cleanup')}</h2>}
      <StepList {...within} steps={run.finally} />
      <Called runs={run.children.filter(({ step }) => step === null)} />
    </div>
  );
}

function StepList({ steps, ...within }: Within & { steps: readonly StepJson[] }): ReactNode {
  const t = useText();
  return steps.map((step, index) => (
    <Fragment key={step.name}>
      {step.branch !== steps[index - 1]?.branch && (
        <h2>{t('runPage.branch', { name: step.branch ?? '' })}</h2>
      )}
      <StepRow {...within} step={within.latest.get(step.name) ?? step} />
    </Fragment>
  ));
}

function StepRow({ step, ...within }: Within & { step: StepJson }): ReactNode {
  const t = useText();
  const { run, selected } = within;
  const isSelected = selected === step.name;
  const [toggled, setToggled] = useState<boolean>();
  const isOpen = toggled ?? (isSelected || (step.status === 'failed' && !step.steps));
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isSelected) button.current?.focus();
  }, [isSelected]);
  const called = run.children.filter((child) => child.step === step.name && child.kind !== 'branch');
  return (
    <div className={styles.step}>
      <button ref={button} type="button" aria-expanded={isOpen} onClick={() => setToggled(!isOpen)}>
        <StatusIcon status={step.status} />
        <span className={styles.stepName}>
          <strong>{step.name}</strong>
          <Subtle>{step.type}</Subtle>
          {remarksOn(step, t).map((remark) => (
            <Badge key={remark}>{remark}</Badge>
          ))}
          {step.may_have_taken_effect && <Badge tone="attention">{t('runPage.uncertain')}</Badge>}
        </span>
        <Subtle>{elapsed(step.started_at, step.ended_at)}</Subtle>
        <ChevronRight size={14} />
      </button>
      {isOpen && <StepDetails run={run} step={step} />}
      {(step.steps || called.length > 0) && (
        <div className={styles.inner}>
          <StepList {...within} steps={step.steps ?? []} />
          <Called runs={called} />
        </div>
      )}
    </div>
  );
}

function Called({ runs }: { runs: readonly ChildJson[] }): ReactNode {
  const t = useText();
  return runs.map(({ id, runbook, status, run }) => (
    <div key={id} className={styles.called}>
      <Row>
        {status === 'refused' ? runbook : <Link to={runLink(id)}>{runbook}</Link>}
        {status === 'started' || status === 'refused' ? (
          <Badge>{t(`runPage.child_${status}`)}</Badge>
        ) : (
          <StatusBadge status={status} />
        )}
      </Row>
      {run && <RunSteps run={run} />}
    </div>
  ));
}

function remarksOn(step: StepJson, t: Text): string[] {
  const { round, rounds, item, skip_reason: reason } = step;
  const retries = step.retry_count + step.automatic_retries;
  return [
    round !== undefined && rounds && t('runPage.roundOf', { round: Math.min(round + 1, rounds), rounds }),
    typeof item === 'string' && item,
    retries > 0 && t('runPage.retried', { count: retries }),
    step.would_have_sent && t('runPage.notSent'),
    reason && t(reason === 'ended' && step.started_at ? 'runPage.cutShort' : `runPage.skip_${reason}`),
  ].filter((remark) => typeof remark === 'string');
}
