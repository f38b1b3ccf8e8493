import { type ReactNode, useRef } from 'react';
import type { Json } from '../../../../core/json.ts';
import { valueAt } from '../../../../definition/value-at.ts';
import { useText } from '../../../lib/text.ts';
import { useStore, useValueAt } from '../store.ts';
import { Field } from './field.tsx';
import styles from './form.module.css';
import { type FieldProps, Frame } from './frame.tsx';
import { ObjectFields } from './object-field.tsx';
import { blankOf, fits, type ObjectShape, type Shape } from './shape.ts';
import { plainText } from './typed.ts';

/** A value that may take several forms, with a switch between them. */
export function EitherField(props: FieldProps<'either'>): ReactNode {
  const { path, shape, label, actions } = props;
  const [t, store] = [useText(), useStore()];
  const at = useValueAt(path, (value) => shape.options.findIndex((option) => fits(option, value)));
  // Switching back brings back what was there.
  const left = useRef(new Map<number, Json | undefined>());
  const [first, second] = shape.options;
  if (first?.kind === 'choice' && second?.kind === 'object')
    return <WordOrFields {...props} words={first.values} fields={second} />;

  function switchTo(index: number): void {
    const option = shape.options[index];
    left.current.set(at, valueAt(store.value(), path));
    if (option)
      store.edit((model) =>
        model.set(path, left.current.has(index) ? left.current.get(index) : blankOf(option)),
      );
  }
  const switcher = (
    <select
      className={styles.form}
      aria-label={t('editorPage.formOf', { name: label })}
      value={at}
      onChange={({ target }) => switchTo(Number(target.value))}
    >
      {shape.options.map((option, index) => (
        <option key={option.kind} value={index}>
          {t(`editorPage.form_${formOf(option)}`)}
        </option>
      ))}
    </select>
  );
  const option = shape.options[at];
  return (
    option && (
      <Field
        {...props}
        shape={option}
        actions={
          <>
            {switcher}
            {actions}
          </>
        }
      />
    )
  );
}

/** As `on_failure` is: `stop`, `skip` or `{ goto }`. The fields are offered as one more word. */
function WordOrFields({
  words,
  fields,
  ...props
}: FieldProps & { words: string[]; fields: ObjectShape }): ReactNode {
  const { path, field } = props;
  const store = useStore();
  const more = Object.keys(fields.fields).join(', ');
  const chosen = useValueAt(path, (value) =>
    value && typeof value === 'object' ? more : plainText(value ?? field?.fallback),
  );
  return (
    <>
      <Frame {...props} isShallow={chosen === more}>
        {(control) => (
          <select
            {...control}
            value={chosen}
            onChange={({ target: { value } }) =>
              store.edit((model) => model.set(path, value === more ? {} : value))
            }
          >
            {[...new Set([...words, more, chosen])].map((word) => (
              <option key={word}>{word}</option>
            ))}
          </select>
        )}
      </Frame>
      {chosen === more && <ObjectFields path={path} shape={fields} />}
    </>
  );
}

function formOf({ kind }: Shape): 'list' | 'map' | 'value' {
  if (kind === 'list') return 'list';
  return kind === 'record' || kind === 'object' ? 'map' : 'value';
}
