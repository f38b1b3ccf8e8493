import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { List } from '../../../api/wire.ts';
import type { Step } from '../../../definition/schema/steps.ts';
import { automaticRetries } from '../../../definition/tree.ts';
import { Code, Values } from '../../common/code.tsx';
import { Flow } from '../../common/flow/index.tsx';
import { useRead } from '../../common/queries.ts';
import { Badge } from '../../kit/badge.tsx';
import { Button } from '../../kit/button.tsx';
import { Facts, Row, Section, Subtle } from '../../kit/layout.tsx';
import { duration } from '../../lib/format.ts';
import { runbookLink } from '../../lib/links.ts';
import { type Text, useText } from '../../lib/text.ts';
import styles from './runbook.module.css';
import { codeOf, settingsOf } from './step-summary.ts';
import type { OfWhole } from './use-change.ts';

export function Steps({ runbook: { resolved } }: OfWhole): ReactNode {
  const t = useText();
  const [isDrawn, setDrawn] = useState(false);
  const isEmpty = resolved.steps.length === 0;
  return (
    <Section
      title={t('runbooksPage.steps')}
      actions={
        !isEmpty && (
          <Button onClick={() => setDrawn(!isDrawn)}>
            {t(isDrawn ? 'runbooksPage.asList' : 'web.flow')}
          </Button>
        )
      }
    >
      {isEmpty && <Subtle>{t('runbooksPage.noSteps')}</Subtle>}
      {isDrawn ? (
        <Flow definition={resolved} />
      ) : (
        <>
          <StepList steps={resolved.steps} />
          <StepList title={t('web.cleanup')} steps={resolved.finally} />
        </>
      )}
    </Section>
  );
}

function StepList({ title, steps }: { title?: string; steps: readonly Step[] }): ReactNode {
  if (steps.length === 0) return null;
  return (
    <>
      {title && <h3>{title}</h3>}
      <ol className={styles.steps}>
        {steps.map((step) => (
          <StepItem key={step.name} step={step} />
        ))}
      </ol>
    </>
  );
}

function StepItem({ step }: { step: Step }): ReactNode {
  const t = useText();
  const code = codeOf(step);
  return (
    <li>
      <Row>
        <strong>{step.name}</strong>
        <Badge>{step.type}</Badge>
        {step.type === 'call' && <Link to={runbookLink(step.runbook)}>{step.runbook}</Link>}
      </Row>
      {step.description && <p className={styles.prose}>{step.description}</p>}
      {code && <Code>{code}</Code>}
      <Values values={settingsOf(step)} />
      <Facts
        facts={[
          [
            t('runbooksPage.connection'),
            'connection' in step && step.connection && <Connection key="connection" name={step.connection} />,
          ],
          [t('runbooksPage.timeout'), 'timeout' in step && duration(step.timeout)],
          [
            t('runbooksPage.retries'),
            'retries' in step && ('timeout' in step || step.retries > 0) && automaticRetries(step),
          ],
          [t('runbooksPage.onFailure'), failureAction(step, t)],
        ]}
      />
      {'steps' in step && <StepList steps={step.steps} />}
      {'finally' in step && <StepList title={t('web.cleanup')} steps={step.finally} />}
      {'branches' in step &&
        step.branches.map(({ name, steps }) => <StepList key={name} title={name} steps={steps} />)}
    </li>
  );
}

function Connection({ name }: { name: string }): ReactNode {
  const t = useText();
  const { data } = useRead<List<{ name: string; mode?: 'allowlist' | 'approved' }>>('/connections');
  const mode = data?.items.find((each) => each.name === name)?.mode;
  return (
    <>
      {name}{' '}
      {mode && (
        <Badge tone={mode === 'approved' ? 'attention' : 'neutral'}>{t(`runbooksPage.mode_${mode}`)}</Badge>
      )}
    </>
  );
}

function failureAction(step: Step, t: Text): string | undefined {
  if (!('on_failure' in step)) return undefined;
  const action = step.on_failure;
  return typeof action === 'string'
    ? t(`runbooksPage.failure_${action}`)
    : t('runbooksPage.failure_goto', { step: action.goto });
}
