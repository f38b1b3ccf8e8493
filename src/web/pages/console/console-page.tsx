import { type ReactNode, Suspense, useCallback, useEffect, useState } from 'react';
import type { ConsoleMessage } from '../../../chat/console/wire.ts';
import { EXAMPLE, useHasExample } from '../../common/queries.ts';
import { Button } from '../../kit/button.tsx';
import { ErrorNotice, Notice } from '../../kit/notice.tsx';
import { EmptyState } from '../../kit/splash.tsx';
import { isRefusal } from '../../lib/api.ts';
import { useProject } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { Composer } from './composer.tsx';
import styles from './console.module.css';
import { ThreadView } from './thread-view.tsx';
import type { Thread } from './timeline.ts';
import { useChannel } from './use-channel.ts';
import { useScroll } from './use-scroll.ts';
import { AnswerContext, useSend } from './use-send.ts';

const RUN_EXAMPLE = `run ${EXAMPLE}`;

export function ConsolePage(): ReactNode {
  const t = useText();
  const { threads, trouble, earlier, add } = useChannel(useProject().name);
  const { content, toEnd } = useScroll();
  // A link may name a message; after that, it is the latest answer that should be in view.
  const [shown, show] = useState({ id: location.hash.slice(1) });
  const onAnswer = useCallback(
    (answer: ConsoleMessage) => {
      add([answer]);
      // One that replaces what was pressed is in view already.
      if (answer.revision <= 1) show({ id: answer.id });
    },
    [add],
  );
  return (
    <AnswerContext value={onAnswer}>
      <title>{`${t('web.console')} · Runbook`}</title>
      <h1 className="visually-hidden">{t('web.console')}</h1>
      <div className={styles.scroller}>
        <div ref={content} className={styles.column}>
          {earlier && (
            <Button busy={earlier.busy} onClick={earlier.load}>
              {t('console.earlier')}
            </Button>
          )}
          <ErrorNotice error={earlier?.error ?? null} />
          {threads?.length === 0 && <Welcome />}
          <Suspense>{threads && <Log threads={threads} shown={shown} />}</Suspense>
        </div>
      </div>
      <div className={styles.footer}>
        {isRefusal(trouble) ? (
          <ErrorNotice error={trouble} />
        ) : (
          trouble && <Notice tone="attention">{t('console.reconnecting')}</Notice>
        )}
        <Composer label={t('console.message')} placeholder={t('console.placeholder')} onSent={toEnd} />
      </div>
    </AnswerContext>
  );
}

function Log({ threads, shown }: { threads: Thread[]; shown: { id: string } }): ReactNode {
  const t = useText();
  useEffect(() => {
    // After the frame in which a growing list moves to its end.
    const frame = requestAnimationFrame(() =>
      setTimeout(() => document.getElementById(shown.id)?.scrollIntoView({ block: 'nearest' })),
    );
    return () => cancelAnimationFrame(frame);
  }, [shown]);
  return (
    <div role="log" aria-label={t('console.messages')} className={styles.log}>
      {threads.map((thread) => (
        <ThreadView key={thread.first.id} {...thread} />
      ))}
    </div>
  );
}

function Welcome(): ReactNode {
  const t = useText();
  const send = useSend();
  const hasExample = useHasExample();
  if (hasExample === undefined) return null;
  const words = hasExample ? RUN_EXAMPLE : 'help';
  return (
    <EmptyState title={t(hasExample ? 'console.welcomeTitle' : 'console.quietTitle')}>
      <p>{t(hasExample ? 'console.welcome' : 'console.quiet', { words })}</p>
      <Button look="primary" busy={send.isPending} onClick={() => send.mutate({ text: words })}>
        {words}
      </Button>
      <ErrorNotice error={send.error} />
    </EmptyState>
  );
}
