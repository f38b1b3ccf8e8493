import type { ReactNode } from 'react';
import styles from './kit.module.css';

interface Props<Value extends string> {
  label: string;
  hideLabel?: boolean;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange(value: Value): void;
}

export function Select<Value extends string>({
  label,
  hideLabel,
  value,
  options,
  onChange,
}: Props<Value>): ReactNode {
  return (
    <label className={styles.field}>
      <span className={hideLabel ? 'visually-hidden' : undefined}>{label}</span>
      <select value={value} onChange={(event) => onChange(event.target.value as Value)}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </label>
  );
}
