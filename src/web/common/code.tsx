import type { ReactNode } from 'react';
import styles from './shared.module.css';

const SHORT = 80;

function laidOut(value: unknown): string {
  if (typeof value === 'string' && value !== '') return value.trimEnd();
  const compact = JSON.stringify(value);
  return compact.length <= SHORT ? compact : JSON.stringify(value, null, 2);
}

export function Code({ children }: { children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: long text scrolls, and Safari lets the keyboard do that only so.
    <pre tabIndex={0} className={styles.code}>
      {children}
    </pre>
  );
}

/** Named values: short ones in a line, and the others in full, with their line breaks. */
export function Values({ values }: { values: object }): ReactNode {
  return (
    <dl className={styles.values}>
      {Object.entries(values).map(([name, value]) => {
        const text = laidOut(value);
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{text.length > SHORT || text.includes('\n') ? <Code>{text}</Code> : <code>{text}</code>}</dd>
          </div>
        );
      })}
    </dl>
  );
}
