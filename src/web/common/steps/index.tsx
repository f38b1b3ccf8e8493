import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Definition } from '../../../definition/schema/definition.ts';
import type { Step } from '../../../definition/schema/steps.ts';
import { automaticRetries } from '../../../definition/tree.ts';
import { Badge } from '../../kit/badge.tsx';
import { Facts, Prose, Row, Subtle } from '../../kit/layout.tsx';
import { duration } from '../../lib/format.ts';
import { runbookLink } from '../../lib/links.ts';
import { type Text, useText } from '../../lib/text.ts';
import { Code, Values } from '../code.tsx';
import { ModeOf, useConnections } from '../connections.tsx';
import styles from './steps.module.css';
import { codeOf, settingsOf } from './summary.ts';

/** A definition's steps, to read. */
export function WrittenSteps({ definition }: { definition: Definition }): ReactNode {
  const t = useText();
  return (
    <>
      {definition.steps.length === 0 && <Subtle>{t('runbooksPage.noSteps')}</Subtle>}
      <StepList steps={definition.steps} />
      <StepList title={t('web.cleanup')} steps={definition.finally} />
    </>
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
      <Prose>{step.description}</Prose>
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
  const connection = useConnections()?.find((each) => each.name === name);
  return (
    <>
      {name} {connection && <ModeOf connection={connection} />}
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
