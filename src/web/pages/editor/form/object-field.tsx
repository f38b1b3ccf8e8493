import { ChevronRight, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isJsonObject, type Json, own } from '../../../../core/json.ts';
import { formatPath } from '../../../../core/refusal.ts';
import { Button } from '../../../kit/button.tsx';
import { useText } from '../../../lib/text.ts';
import { type Claim, Counts, useUnfolded } from '../checking/findings.tsx';
import { isWithin, type Path } from '../document/path.ts';
import { useStore, useValueAt } from '../store.ts';
import { Field, StrayField } from './field.tsx';
import styles from './form.module.css';
import { type FieldProps, Group, IconButton } from './frame.tsx';
import { useFieldTexts } from './presentation.ts';
import type { ObjectShape } from './shape.ts';

interface FieldsProps {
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
  const remove = (
    <IconButton icon={X} label={t('editorPage.remove', { name: label })} onClick={() => set(undefined)} />
  );
  return (
    <Group {...props} actions={isOptional ? remove : actions}>
      <div className={styles.fields} data-inset={props.lead === undefined}>
        <ObjectFields path={path} shape={shape} owner={String(path.at(field ? -1 : -2))} />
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

/** Fields that are out of the way until they are wanted. Its line says which of them are set. */
export function FoldedFields({
  title,
  ...props
}: FieldsProps & { title: string; owner: string; names: readonly string[] }): ReactNode {
  const { path, owner, names } = props;
  const textsOf = useFieldTexts();
  const places = names.map((name) => formatPath([...path, name]));
  const claims: Claim = (other) => places.some((place) => isWithin(other, place));
  const [isOpen, setOpen] = useUnfolded(claims, false);
  const given = useKeys(path).filter((name) => names.includes(name));
  if (names.length === 0) return null;
  return (
    <div className={styles.fold}>
      <Button look="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight size={14} />
        {title}
        <small>{given.map((name) => textsOf(owner, name).label).join(' · ')}</small>
        <Counts claims={claims} />
      </Button>
      {isOpen && (
        <div className={styles.fields}>
          <ObjectFields {...props} />
        </div>
      )}
    </div>
  );
}

/** A default as a person would write it. */
export function withoutEmpty(fallback: Json | undefined): Record<string, Json> {
  const entries = isJsonObject(fallback) ? Object.entries(fallback) : [];
  return Object.fromEntries(
    entries.filter(([, value]) => typeof value !== 'object' || Object.keys(value ?? {}).length > 0),
  );
}
