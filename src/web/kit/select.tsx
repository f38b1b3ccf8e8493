import type { ReactNode } from 'react';
import { Field, type FieldProps } from './field.tsx';

interface Props<Value> extends FieldProps {
  value: Value;
  options: readonly Value[];
  labelOf(value: Value): string;
  onChange(value: Value): void;
}

export function Select<Value extends string>(props: Props<Value>): ReactNode {
  const { value, options, labelOf, onChange, ...field } = props;
  return (
    <Field {...field}>
      {(control) => (
        <select
          {...control}
          value={value}
          onChange={({ target }) => onChange(options[target.selectedIndex] ?? value)}
        >
          {options.map((option) => (
            <option key={option} value={option}>
              {labelOf(option)}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
