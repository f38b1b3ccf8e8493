import type { ReactNode } from 'react';
import { Link } from 'wouter';
import styles from './parts.module.css';

interface Children {
  children: ReactNode;
}

/** The column that a page's content stands in. */
export function Page({ children }: Children): ReactNode {
  return <div className={styles.page}>{children}</div>;
}

interface HeaderProps {
  /** Also the window's title. */
  title: string;
  parent?: { to: string; label: string };
  badges?: ReactNode;
  actions?: ReactNode;
  /** A line under the title. */
  children?: ReactNode;
}

export function PageHeader({ title, parent, badges, actions, children }: HeaderProps): ReactNode {
  return (
    <div className={styles.pageHeader}>
      <title>{`${title} · Runbook`}</title>
      <div>
        {parent && <Link to={parent.to}>{parent.label}</Link>}
        <Row>
          <h1>{title}</h1>
          {badges}
        </Row>
        {children && <div className={styles.subtle}>{children}</div>}
      </div>
      <Row>{actions}</Row>
    </div>
  );
}

/** A titled box. */
export function Section({
  title,
  actions,
  children,
}: Children & { title: string; actions?: ReactNode }): ReactNode {
  return (
    <section className={styles.section}>
      <Row>
        <h2>{title}</h2>
        {actions}
      </Row>
      {children}
    </section>
  );
}

export function Stack({ children }: Children): ReactNode {
  return <div className={styles.stack}>{children}</div>;
}

export function Row({ end, children }: Children & { end?: boolean }): ReactNode {
  return (
    <div className={styles.row} data-end={end}>
      {children}
    </div>
  );
}

export function Subtle({ children }: Children): ReactNode {
  return <span className={styles.subtle}>{children}</span>;
}

/** Stands for a value that isn't there. */
export function None(): ReactNode {
  return (
    <span className={styles.subtle} data-none>
      –
    </span>
  );
}

/** Someone's own words, with their line breaks. Nothing, if there are none. */
export function Prose({ children }: { children: string | undefined }): ReactNode {
  return children && <p className={styles.prose}>{children}</p>;
}

/** Labelled values. One that is undefined, null or false is left out. */
export function Facts({ facts }: { facts: readonly (readonly [string, ReactNode])[] }): ReactNode {
  return (
    <dl className={styles.facts}>
      {facts.map(
        ([label, value]) =>
          value !== undefined &&
          value !== null &&
          value !== false && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
