import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isJsonObject, type Json, own } from '../../../../core/json.ts';
import { formatPath } from '../../../../core/refusal.ts';
import { Button } from '../../../kit/button.tsx';
import { useText } from '../../../lib/text.ts';
import type { Path } from '../document/path.ts';
import { useStore, useValueAt } from '../store.ts';
import { Field, StrayField } from './field.tsx';
import styles from './form.module.css';
import { type FieldProps, Group, IconButton } from './frame.tsx';
import { PartedFields } from './parted-fields.tsx';
import { useFieldTexts } from './presentation.ts';
import type { ObjectShape } from './shape.ts';

export interface FieldsProps {
  path: Path;
  shape: ObjectShape;
  /** Whose texts to use. Left out, those of the field that holds these. */
  owner?: string;
  /** Left out, all of them, and any that the schema doesn't know. */
  names?: readonly string[];
}

export function useKeys(path: Path): string[] {
  return JSON.parse(
    useValueAt(path, (value) => JSON.stringify(isJsonObject(value) ? Object.keys(value) : [])),
  );
}

export function ObjectField(props: FieldProps<'object'>): ReactNode {
  const { path, shape, label, field, actions } = props;
  const [t, store] = [useText(), useStore()];
  const isOptional = field?.isRequired === false;
  const isLeftOut = useValueAt(path, (value) => value === undefined) && isOptional;
  const set = (value: Json | undefined): unknown => store.edit((model) => model.set(path, value));
  if (isLeftOut) {
    const start = withoutEmpty(field.fallback);
    const add = (
      <Button
        aria-label={t('editorPage.setUpNamed', { name: label })}
        onClick={() => {
          set(start);
          store.seek(formatPath(path));
        }}
      >
        <Plus size={14} />
        {t('editorPage.setUp')}
      </Button>
    );
    const names = Object.values(start)
      .flat()
      .filter((value) => typeof value === 'string')
      .join(', ');
    return (
      <Group
        {...props}
        help={
          <>
            {props.help} {names && t('editorPage.byDefault', { names })}
          </>
        }
        actions={add}
      />
    );
  }
  const fields = { path, shape, owner: String(path.at(field ? -1 : -2)) };
  const remove = (
    <IconButton icon={X} label={t('editorPage.remove', { name: label })} onClick={() => set(undefined)} />
  );
  return (
    <Group {...props} actions={isOptional ? remove : actions}>
      <div className={styles.fields} data-inset={props.lead === undefined}>
        {props.lead ? (
          <>
            <PartedFields {...fields} />
            <UnknownFields path={path} known={Object.keys(shape.fields)} />
          </>
        ) : (
          <ObjectFields {...fields} />
        )}
      </div>
    </Group>
  );
}

export function ObjectFields({ path, shape, owner = String(path.at(-1)), names }: FieldsProps): ReactNode {
  const textsOf = useFieldTexts();
  return (
    <>
      {(names ?? Object.keys(shape.fields)).map((name) => {
        const field = own(shape.fields, name);
        return (
          field && (
            <Field
              key={name}
              path={[...path, name]}
              shape={field.shape}
              field={field}
              {...textsOf(owner, name)}
            />
          )
        );
      })}
      {!names && <UnknownFields path={path} known={Object.keys(shape.fields)} />}
    </>
  );
}

export function UnknownFields({ path, known }: { path: Path; known: readonly string[] }): ReactNode {
  const unknown = useKeys(path).filter((name) => !known.includes(name));
  return unknown.map((name) => <StrayField key={name} path={[...path, name]} label={name} />);
}

/** A default as a person would write it. */
export function withoutEmpty(fallback: Json | undefined): Record<string, Json> {
  const entries = isJsonObject(fallback) ? Object.entries(fallback) : [];
  return Object.fromEntries(
    entries.filter(([, value]) => typeof value !== 'object' || Object.keys(value ?? {}).length > 0),
  );
}
