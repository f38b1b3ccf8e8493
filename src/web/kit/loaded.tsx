import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useText } from '../lib/text.ts';
import { ErrorNotice } from './notice.tsx';
import styles from './parts.module.css';

interface Props<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'>;
  children(data: Data): ReactNode;
}

/** A query's data once it is here. If a later fetch fails, the data stays, under the error. */
export function Loaded<Data>({ query: { data, error }, children }: Props<Data>): ReactNode {
  const t = useText();
  return (
    <>
      <ErrorNotice error={error} />
      {data === undefined ? !error && <p className={styles.loading}>{t('web.loading')}</p> : children(data)}
    </>
  );
}
