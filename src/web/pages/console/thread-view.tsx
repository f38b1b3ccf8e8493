import { type ReactNode, useState } from 'react';
import { Button } from '../../kit/button.tsx';
import { useText } from '../../lib/text.ts';
import { Composer } from './composer.tsx';
import styles from './console.module.css';
import { Message } from './message.tsx';
import type { Thread } from './timeline.ts';

const REPLIES_AT_FIRST = 3;

export function ThreadView({ first, replies }: Thread): ReactNode {
  const t = useText();
  // Counted once, so that a new reply never folds away one that is being read or filled in.
  const [folded, setFolded] = useState(Math.max(0, replies.length - REPLIES_AT_FIRST));
  const [isWriting, setWriting] = useState(false);
  const isOpenToReplies = !first.private && !first.thread;
  return (
    <div className={styles.thread}>
      <Message message={first} />
      {(isOpenToReplies || replies.length > 0) && (
        <div className={styles.replies}>
          {folded > 0 && (
            <Button look="quiet" onClick={() => setFolded(0)}>
              {t('console.earlierReplies', { count: folded })}
            </Button>
          )}
          {replies.slice(folded).map((reply) => (
            <Message key={reply.id} message={reply} />
          ))}
          {isWriting && (
            <Composer
              label={t('console.reply')}
              placeholder={t('console.replyPlaceholder')}
              thread={first.id}
            />
          )}
          {isOpenToReplies && !isWriting && (
            <Button look="quiet" onClick={() => setWriting(true)}>
              {t('console.reply')}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
