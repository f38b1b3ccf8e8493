import { type KeyboardEvent, type ReactNode, useId } from 'react';
import styles from './parts.module.css';

interface Props<Value extends string> {
  label: string;
  value: Value;
  tabs: readonly { value: Value; label: string; badge?: ReactNode }[];
  onChange(value: Value): void;
  /** What the chosen tab shows. */
  children: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  value,
  tabs,
  onChange,
  children,
}: Props<Value>): ReactNode {
  const id = useId();
  function move(event: KeyboardEvent): void {
    const at = tabs.findIndex((tab) => tab.value === value);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    document.getElementById(id + tab.value)?.focus();
    onChange(tab.value);
  }
  return (
    <>
      <div role="tablist" aria-label={label} className={styles.tabs} onKeyDown={move}>
        {tabs.map((tab) => (
          <button
            key={tab.value}
            id={id + tab.value}
            type="button"
            role="tab"
            aria-selected={tab.value === value}
            aria-controls={id}
            tabIndex={tab.value === value ? 0 : -1}
            onClick={() => onChange(tab.value)}
          >
            {tab.label}
            {tab.badge}
          </button>
        ))}
      </div>
      <div id={id} role="tabpanel" aria-labelledby={id + value} className={styles.stack}>
        {children}
      </div>
    </>
  );
}
