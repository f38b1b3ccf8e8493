import type { ReactNode } from 'react';
import { useText } from '../lib/text.ts';
import { Button } from './button.tsx';
import styles from './parts.module.css';

interface Props<Value> {
  value: Value;
  options: readonly NoInfer<Value>[];
  labelOf(value: NoInfer<Value>): string;
  onChange(value: NoInfer<Value>): void;
}

/** Chooses among views of one thing. */
export function Segments<Value extends string>({
  value,
  options,
  labelOf,
  onChange,
}: Props<Value>): ReactNode {
  const t = useText();
  return (
    <fieldset aria-label={t('web.view')} className={styles.segments}>
      {options.map((option) => (
        <Button key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {labelOf(option)}
        </Button>
      ))}
    </fieldset>
  );
}
