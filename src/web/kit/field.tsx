import { type ComponentProps, type ReactNode, useId } from 'react';
import styles from './kit.module.css';

export interface FieldProps {
  label: string;
  hideLabel?: boolean;
  hint?: ReactNode;
  error?: string;
}

/** Spread on the control, these tie it to its label, hint and error. */
export interface ControlProps {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

export function Field({
  label,
  hideLabel,
  hint,
  error,
  children,
}: FieldProps & { children(control: ControlProps): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id} className={hideLabel ? 'visually-hidden' : undefined}>
        {label}
      </label>
      {children({ id, 'aria-describedby': `${id}notes`, 'aria-invalid': Boolean(error) })}
      <div id={`${id}notes`} className={styles.notes}>
        {error && <p data-error>{error}</p>}
        {hint && <p>{hint}</p>}
      </div>
    </div>
  );
}

type TextProps<Tag extends 'input' | 'textarea'> = FieldProps &
  Omit<ComponentProps<Tag>, 'onChange'> & { onChange(value: string): void };

export function Input({ label, hideLabel, hint, error, onChange, ...rest }: TextProps<'input'>): ReactNode {
  return (
    <Field {...{ label, hideLabel, hint, error }}>
      {(control) => <input {...control} {...rest} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

export function TextArea({
  label,
  hideLabel,
  hint,
  error,
  onChange,
  ...rest
}: TextProps<'textarea'>): ReactNode {
  return (
    <Field {...{ label, hideLabel, hint, error }}>
      {(control) => <textarea {...control} {...rest} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}
