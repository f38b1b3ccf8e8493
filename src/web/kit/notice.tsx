import type { ReactNode } from 'react';
import { ApiError } from '../lib/api.ts';
import { useText } from '../lib/text.ts';
import styles from './kit.module.css';

export function Notice({ tone, children }: { tone: 'attention' | 'danger'; children: ReactNode }): ReactNode {
  return (
    <p role={tone === 'danger' ? 'alert' : 'status'} className={styles.notice} data-tone={tone}>
      {children}
    </p>
  );
}

/** What went wrong with a query or a mutation, in the server's words. Nothing, if nothing did. */
export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  const t = useText();
  if (!error) return null;
  return <Notice tone="danger">{error instanceof ApiError ? error.message : t('web.broken')}</Notice>;
}
