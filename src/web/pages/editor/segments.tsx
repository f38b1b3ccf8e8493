import type { ReactNode } from 'react';
import { Button } from '../../kit/button.tsx';
import styles from './editor.module.css';

interface Props<Value extends string> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange(value: NoInfer<Value>): void;
}

/** Chooses among views of one thing. */
export function Segments<Value extends string>({ label, value, options, onChange }: Props<Value>): ReactNode {
  return (
    <fieldset aria-label={label} className={styles.segments}>
      {options.map((option) => (
        <Button
          key={option.value}
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </Button>
      ))}
    </fieldset>
  );
}
