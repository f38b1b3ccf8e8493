import { memo, type ReactNode } from 'react';
import type { ConsoleMessage } from '../../../chat/console/wire.ts';
import { ErrorNotice } from '../../kit/notice.tsx';
import { language, useText } from '../../lib/text.ts';
import { Attachment } from './attachment.tsx';
import { CardView } from './card/card-view.tsx';
import styles from './console.module.css';
import { useSend } from './use-send.ts';

export const Message = memo(function Message({ message }: { message: ConsoleMessage }): ReactNode {
  const t = useText();
  const send = useSend();
  const { id, at, said, summary, card, file } = message;
  return (
    <article className={styles.message} aria-label={summary} id={id}>
      <div className={styles.about}>
        <Time at={at} />
        {message.private && <span className={styles.private}>{t('console.onlyYou')}</span>}
        {said && <code>{said}</code>}
      </div>
      {card ? (
        <CardView card={card} busy={send.isPending} onPress={(data) => send.mutate({ data, message: id })} />
      ) : (
        <p>{t('console.formSent', { title: summary })}</p>
      )}
      {file && <Attachment message={id} name={file} />}
      <ErrorNotice error={send.error} />
    </article>
  );
});

function Time({ at }: { at: number }): ReactNode {
  const date = new Date(at);
  const dateStyle = date.toDateString() === new Date().toDateString() ? undefined : 'medium';
  return (
    <time dateTime={date.toISOString()}>
      {date.toLocaleString(language.use(), { dateStyle, timeStyle: 'short' })}
    </time>
  );
}
