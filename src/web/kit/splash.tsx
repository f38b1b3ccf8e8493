import type { ReactNode } from 'react';
import styles from './kit.module.css';
import logo from './logo.svg';

export function Logo({ size }: { size: number }): ReactNode {
  return <img src={logo} alt="" width={size} height={size} />;
}

/** Fills a space that has nothing else to show, with why and with the one thing to do. */
export function EmptyState({
  title,
  level = 'h2',
  children,
}: {
  title: string;
  level?: 'h1' | 'h2';
  children?: ReactNode;
}): ReactNode {
  const Heading = level;
  return (
    <div className={styles.empty}>
      <Logo size={44} />
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}

/** A whole page of that kind, outside the shell. */
export function Splash({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className={styles.splash}>
      <title>{title}</title>
      <EmptyState title={title} level="h1">
        {children}
      </EmptyState>
    </main>
  );
}
