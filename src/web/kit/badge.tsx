import type { ReactNode } from 'react';
import styles from './parts.module.css';

export type Tone = 'neutral' | 'accent' | 'good' | 'attention' | 'danger';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={styles.badge} data-tone={tone}>
      {children}
    </span>
  );
}
