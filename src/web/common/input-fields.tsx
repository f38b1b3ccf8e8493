import type { ReactNode } from 'react';
import { asText, type Json } from '../../core/json.ts';
import type { Input as Declared, Inputs } from '../../definition/schema/input.ts';
import { Field, type FieldProps, Input, TextArea } from '../kit/field.tsx';
import { ApiError } from '../lib/api.ts';
import { useText } from '../lib/text.ts';

/** Only what the person has touched. The server fills in defaults, and reads text as each input's type. */
export type Typed = ReadonlyMap<string, string | string[]>;

interface Props {
  inputs: Inputs;
  typed: Typed;
  /** The refusal of the last attempt. */
  error: unknown;
  onChange(typed: Typed): void;
}

export function InputFields({ inputs, typed, error, onChange }: Props): ReactNode {
  const problems = error instanceof ApiError ? error.errors : [];
  return Object.entries(inputs).map(([name, input]) => (
    <InputField
      key={name}
      input={input}
      label={name}
      hint={input.description}
      error={problems.find(({ path }) => path.endsWith(`.${name}`))?.message}
      value={typed.get(name) ?? shown(input.default)}
      onChange={(value) => onChange(new Map(typed).set(name, value))}
    />
  ));
}

interface OneProps extends FieldProps {
  input: Declared;
  value: string | string[];
  onChange(value: string | string[]): void;
}

function InputField({ input, value, onChange, ...field }: OneProps): ReactNode {
  const t = useText();
  const required = input.default === undefined;
  const isList = input.type === 'list';
  const options =
    input.type === 'boolean'
      ? [
          ['true', t('web.yes')],
          ['false', t('web.no')],
        ]
      : input.choices?.map((choice) => [String(choice), String(choice)]);
  if (options) {
    return (
      <Field {...field}>
        {(control) => (
          <select
            {...control}
            required={required}
            multiple={isList}
            value={isList ? [value].flat() : value}
            onChange={({ target }) =>
              onChange(isList ? [...target.selectedOptions].map((option) => option.value) : target.value)
            }
          >
            {!isList && (input.default ?? null) === null && <option value="" />}
            {options.map(([choice, label]) => (
              <option key={choice} value={choice}>
                {label}
              </option>
            ))}
          </select>
        )}
      </Field>
    );
  }
  const text = {
    ...field,
    required,
    onChange,
    value: [value].flat().join('\n'),
    autoCapitalize: 'off',
    spellCheck: false,
  };
  if (isList) return <TextArea {...text} rows={3} placeholder={t('web.onePerLine')} />;
  // An iPhone's number pad has no minus sign.
  return (
    <Input {...text} inputMode={input.type === 'number' && (input.min ?? -1) >= 0 ? 'decimal' : 'text'} />
  );
}

function shown(value: Json | undefined): string | string[] {
  return Array.isArray(value) ? value.map(asText) : asText(value ?? '');
}
