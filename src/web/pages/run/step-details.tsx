import type { ReactNode } from 'react';
import type { RunJson, StepJson } from '../../../api/wire.ts';
import { Subtle } from '../../kit/layout.tsx';
import { Notice } from '../../kit/notice.tsx';
import { useText } from '../../lib/text.ts';
import { StepLog } from './log.tsx';
import styles from './run.module.css';

export function StepDetails({ run, step }: { run: RunJson; step: StepJson }): ReactNode {
  const t = useText();
  return (
    <div className={styles.details}>
      <Aftermath step={step} />
      {step.status === 'pending' && step.attempt === 0 ? (
        <Subtle>{t('runPage.notStarted')}</Subtle>
      ) : (
        <StepLog run={run} step={step} />
      )}
    </div>
  );
}

export function Aftermath({ step }: { step: StepJson }): ReactNode {
  const t = useText();
  if (!step.may_have_taken_effect) return null;
  return (
    <Notice tone="attention">
      {t(step.may_be_running ? 'runPage.mayBeRunning' : 'runPage.mayHaveTakenEffect')}
    </Notice>
  );
}
