import { type ReactNode, useId } from 'react';
import styles from './parts.module.css';

interface Props {
  label: string;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

/** For a setting that takes effect at once. */
export function Switch(props: Props): ReactNode {
  return <Toggle {...props} role="switch" />;
}

/** For a choice that is sent with its form. */
export function Checkbox(props: Props): ReactNode {
  return <Toggle {...props} />;
}

function Toggle({ label, hint, onChange, ...rest }: Props & { role?: 'switch' }): ReactNode {
  const id = useId();
  return (
    <div className={styles.toggle}>
      <input
        id={id}
        type="checkbox"
        aria-describedby={`${id}hint`}
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      <label htmlFor={id}>{label}</label>
      <p id={`${id}hint`}>{hint}</p>
    </div>
  );
}
