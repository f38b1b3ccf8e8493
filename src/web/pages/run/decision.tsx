import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { StepJson, WaitingJson } from '../../../api/wire.ts';
import type { ActionName } from '../../../engine/step-state.ts';
import { InputFields, type Typed } from '../../common/input-fields.tsx';
import { Button } from '../../kit/button.tsx';
import { ConfirmDialog } from '../../kit/confirm.tsx';
import { TextArea } from '../../kit/field.tsx';
import { Prose, Row, Subtle } from '../../kit/layout.tsx';
import { ErrorNotice } from '../../kit/notice.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { fullTime } from '../../lib/format.ts';
import { runLink } from '../../lib/links.ts';
import { type Text, useText } from '../../lib/text.ts';
import { Briefing } from './briefing.tsx';
import styles from './run.module.css';
import { memberOf, stepsByName } from './run-state.ts';
import { Aftermath } from './step-details.tsx';
import { type OfView, useAct } from './use-act.ts';

type Choice = Exclude<ActionName, 'cancel'>;
type Sending = UseMutationResult<void, Error, { run: string; body: object }>;

const LOOKS: Partial<Record<Choice, 'primary' | 'danger'>> = {
  approve: 'primary',
  answer: 'primary',
  retry: 'primary',
  reject: 'danger',
};

/** What the run waits for. A refusal outlasts the wait, as it may say who got there first. */
export function Decision({ run }: OfView): ReactNode {
  const act = useAct();
  const sending: Sending = useMutation({ mutationFn: ({ run, body }) => act(run, body) });
  const { waiting } = run;
  const member = waiting && memberOf(run, waiting.run);
  const step = member && stepsByName(member).get(waiting.step);
  return (
    <>
      {step && (
        <Wait
          key={[waiting.run, waiting.step, waiting.attempt, waiting.status].join()}
          {...{ run, waiting, step, sending }}
        />
      )}
      <ErrorNotice error={sending.error} />
    </>
  );
}

interface WaitProps extends OfView {
  waiting: WaitingJson;
  step: StepJson;
  sending: Sending;
}

function Wait({ run, waiting, step, sending }: WaitProps): ReactNode {
  const t = useText();
  const [comment, setComment] = useState('');
  const [typed, setTyped] = useState<Typed>(new Map());
  const [isSkipping, setSkipping] = useState(false);
  const choices = run.may.filter((action) => action !== 'cancel' && action !== 'abandon');
  const isPaused = waiting.status === 'paused';
  const title = t(
    isPaused ? 'runPage.pausedAt' : step.type === 'ask' ? 'runPage.askedAt' : 'runPage.approvalAt',
    { step: step.name },
  );
  const isInDoubt = [step, ...(step.steps ?? [])].some((each) => each.may_have_taken_effect);
  function requestOf(action: Choice): { run: string; body: object } {
    const answers = action === 'answer' ? Object.fromEntries(typed) : undefined;
    const body = {
      action,
      step: waiting.step,
      attempt: waiting.attempt,
      comment: comment.trim() || undefined,
      answers,
    };
    return { run: waiting.run, body };
  }
  function choose(choice: Choice): void {
    // Beside Approve and Reject, Skip reads as "leave it to someone else", but it lets the run through.
    if (choice === 'skip' && step.type === 'approval') setSkipping(true);
    else sending.mutate(requestOf(choice), { onSuccess: () => setComment('') });
  }
  return (
    <section aria-label={title} className={styles.decision} data-tone={isPaused ? 'danger' : 'attention'}>
      <Row>
        <h2>{title}</h2>
        <Subtle>
          <RelativeTime time={waiting.since} />
        </Subtle>
        {waiting.run !== run.id && <Link to={runLink(waiting.run)}>{t('runPage.inChild')}</Link>}
      </Row>
      {!isPaused && <Prose>{step.message}</Prose>}
      <Aftermath step={step} />
      <Briefing blocks={run.briefing} />
      {isPaused && waiting.expires_at && (
        <Subtle>{t('runPage.failsAt', { time: fullTime(waiting.expires_at) })}</Subtle>
      )}
      {choices.includes('answer') && (
        <InputFields inputs={step.fields ?? {}} typed={typed} error={sending.error} onChange={setTyped} />
      )}
      {choices.length === 0 ? (
        <Subtle>{t('runPage.notYours')}</Subtle>
      ) : (
        <>
          <TextArea
            hideLabel
            label={t('runPage.comment')}
            placeholder={t('runPage.comment')}
            rows={1}
            value={comment}
            onChange={setComment}
          />
          <Row>
            {/* The second click of a double click could land on the next wait. */}
            {choices.map((choice) => (
              <Button
                key={choice}
                look={isInDoubt ? undefined : LOOKS[choice]}
                busy={sending.isPending}
                onClick={({ detail }) => detail > 1 || choose(choice)}
              >
                {labelOf(choice, step, t)}
              </Button>
            ))}
          </Row>
        </>
      )}
      {isSkipping && (
        <ConfirmDialog
          danger
          title={t('runPage.title_skip')}
          action={t('runPage.do_skip')}
          onConfirm={() => sending.mutateAsync(requestOf('skip'))}
          onClose={() => setSkipping(false)}
        >
          <p>{t('runPage.text_skip')}</p>
        </ConfirmDialog>
      )}
    </section>
  );
}

function labelOf(choice: Choice, { type, fields = {} }: StepJson, t: Text): string {
  if (choice === 'retry' && type === 'approval') return t('runPage.requestAgain');
  if (choice === 'answer' && Object.keys(fields).length === 0) return t('runPage.done');
  return t(`runPage.do_${choice}`);
}
