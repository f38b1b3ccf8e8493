import type { ReactNode } from 'react';
import { Row, Subtle } from '../../../kit/layout.tsx';
import { Loaded } from '../../../kit/loaded.tsx';
import styles from '../settings.module.css';

interface Props<Item> {
  query: { data: Item[] | undefined; error: Error | null };
  empty?: string;
  /** A keyed `Entry`. */
  children(item: Item): ReactNode;
}

export function Listing<Item>({ query, empty, children }: Props<Item>): ReactNode {
  return (
    <Loaded query={query}>
      {(items) =>
        items.length > 0 ? (
          <ul className={styles.list}>{items.map(children)}</ul>
        ) : (
          <p className={styles.empty}>{empty}</p>
        )
      }
    </Loaded>
  );
}

interface EntryProps {
  title: ReactNode;
  badges?: ReactNode;
  actions?: ReactNode;
  /** Each is a line under the title. Those that are empty are left out. */
  lines?: Record<string, ReactNode>;
}

export function Entry({ title, badges, actions, lines = {} }: EntryProps): ReactNode {
  return (
    <li>
      <div className={styles.entry}>
        <Row>
          <strong>{title}</strong>
          {badges}
        </Row>
        {Object.entries(lines).map(([key, line]) => (line ? <Subtle key={key}>{line}</Subtle> : null))}
      </div>
      {actions && <Row>{actions}</Row>}
    </li>
  );
}
