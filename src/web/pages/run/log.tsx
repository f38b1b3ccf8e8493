import { type ReactNode, useState } from 'react';
import type { List, LogLineJson, RunJson, StepJson } from '../../../api/wire.ts';
import type { Preview } from '../../../engine/step-state.ts';
import { Code, Values } from '../../common/code.tsx';
import { useRead } from '../../common/queries.ts';
import { Badge } from '../../kit/badge.tsx';
import { Button } from '../../kit/button.tsx';
import { Row, Section, Subtle } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { fullTime } from '../../lib/format.ts';
import { language, useText } from '../../lib/text.ts';
import styles from './run.module.css';
import { addressOf } from './run-state.ts';
import type { OfView } from './use-act.ts';

const LINES_AT_ONCE = 30;
const RUNNING_REFRESH_MS = 3000;

/** Every attempt and round of a step, with those of its inner steps and children. */
export function StepLog({ run, step }: { run: RunJson; step: StepJson }): ReactNode {
  const query = useRead<string>(`${addressOf(run.id)}/logs?step=${step.name}`, {
    revision: [step.status, step.attempt, step.approvals?.length, language.use()],
    refetchInterval: (step.status === 'running' || step.status === 'waiting_child') && RUNNING_REFRESH_MS,
  });
  return (
    <Loaded query={query}>
      {(text) => (
        <Lines
          lines={text
            .split('\n')
            .filter(Boolean)
            .map((line) => JSON.parse(line))}
          run={run.id}
          step={step.name}
        />
      )}
    </Loaded>
  );
}

/** Who did what. */
export function Acts({ run }: OfView): ReactNode {
  const t = useText();
  // Whatever a person does changes one of these.
  const revision = [run.status, run.waiting, run.may, run.briefing];
  const query = useRead<List<LogLineJson>>(`${addressOf(run.id)}/acts`, { revision });
  if (!query.error && !query.data?.items.length) return null;
  return (
    <Section title={t('runPage.acts')}>
      <Loaded query={query}>{({ items }) => <Lines lines={items} run={run.id} />}</Loaded>
    </Section>
  );
}

/** What the reader is looking at already, and each line need not say again. */
interface Subject {
  run: string;
  step?: string;
}

function Lines({ lines, ...subject }: Subject & { lines: readonly LogLineJson[] }): ReactNode {
  const t = useText();
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  return (
    <>
      {lines.length > limit && <Button onClick={() => setLimit(limit * 2)}>{t('runPage.earlier')}</Button>}
      <ol className={styles.log}>
        {[...lines.entries()].slice(-limit).map(([number, line]) => (
          <Line key={number} line={line} {...subject} />
        ))}
      </ol>
    </>
  );
}

function Line({ line, run, step }: Subject & { line: LogLineJson }): ReactNode {
  const t = useText();
  const locale = language.use();
  const { at, event, attempt = 1, round, item, by = '', request, message, error, output } = line;
  const isStart = event === 'started';
  return (
    <li data-starts={isStart}>
      <time dateTime={at} title={fullTime(at)}>
        {new Date(at).toLocaleTimeString(locale, { hourCycle: 'h23' })}
      </time>
      <div>
        <Row>
          {line.step && line.step !== step && <strong>{line.step}</strong>}
          <span>{t(`runPage.event_${event}`, { by })}</span>
          {line.run.id !== run && <Subtle>#{line.run.number}</Subtle>}
          {isStart && round !== undefined && (
            <Badge>
              {t('runPage.round', { round: round + 1 })}
              {item && ` · ${item}`}
            </Badge>
          )}
          {/* In a loop the number also rises with each round, and would read as a retry. */}
          {isStart && round === undefined && attempt > 1 && (
            <Badge>{t('runPage.attempt', { attempt })}</Badge>
          )}
        </Row>
        {message && <blockquote className={styles.prose}>{message}</blockquote>}
        {request && (event === 'sent' || event === 'rehearsed') && <Request {...request} />}
        {error && <p className={styles.error}>{error}</p>}
        {output && <Values values={output} />}
      </div>
    </li>
  );
}

function Request({ connection, target, detail }: Preview): ReactNode {
  const text = [[connection, target].filter(Boolean).join(' · '), detail].filter(Boolean).join('\n');
  return text && <Code>{text}</Code>;
}
