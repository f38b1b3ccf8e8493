import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Input } from '../../../kit/field.tsx';
import { isComposing } from '../../../lib/keys.ts';
import { useText } from '../../../lib/text.ts';
import { useStore } from '../store.ts';
import { Field } from './field.tsx';
import { type FieldProps, GrowingGroup, IconButton } from './frame.tsx';
import { useKeys } from './object-field.tsx';
import { blankOf } from './shape.ts';
import { unusedName } from './typed.ts';

/** Names with which the text could no longer be read. */
const RESERVED = ['', '__proto__', '<<'];

/** Values under names that the author chooses. */
export function RecordField(props: FieldProps<'record'>): ReactNode {
  const { path, shape, label, field } = props;
  const [t, store, names] = [useText(), useStore(), useKeys(path)];
  const [added, setAdded] = useState<string>();

  function add(): void {
    const name = unusedName('name', names);
    store.edit((model) => model.set([...path, name], blankOf(shape.item)));
    setAdded(name);
  }

  function remove(name: string): void {
    const leavesNothing = names.length === 1 && field?.isRequired === false;
    store.edit((model) => model.set(leavesNothing ? path : [...path, name], undefined));
  }

  return (
    <GrowingGroup {...props} framed={names} onAdd={add}>
      {/* By position, so that a renamed entry keeps the focus that is moving on to its value. */}
      {[...names.entries()].map(([position, name]) => (
        <Field
          key={position}
          path={[...path, name]}
          shape={shape.item}
          label={name}
          lead={
            <NameInput
              label={t('editorPage.nameIn', { name: label })}
              name={name}
              isNew={name === added}
              taken={[...RESERVED, ...names]}
              onRename={(to) => store.edit((model) => model.rename(path, name, to))}
            />
          }
          actions={
            <IconButton icon={X} label={t('editorPage.remove', { name })} onClick={() => remove(name)} />
          }
        />
      ))}
    </GrowingGroup>
  );
}

interface NameProps {
  label: string;
  name: string;
  isNew: boolean;
  taken: readonly string[];
  onRename(to: string): void;
}

const select = (input: HTMLInputElement | null): void => {
  input?.focus();
  input?.select();
};

/** It renames on leaving, as a name half typed may be another entry's. */
function NameInput({ label, name, isNew, taken, onRename }: NameProps): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState<string>();
  const wanted = typed?.trim() ?? name;
  const isRefused = wanted !== name && taken.includes(wanted);
  function finish(): void {
    if (wanted !== name && !isRefused) onRename(wanted);
    setTyped(undefined);
  }
  return (
    <Input
      ref={isNew ? select : undefined}
      label={label}
      hideLabel
      value={typed ?? name}
      error={isRefused && wanted ? t('editorPage.nameTaken') : undefined}
      spellCheck={false}
      autoCapitalize="off"
      translate="no"
      onChange={setTyped}
      onBlur={finish}
      onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && finish()}
    />
  );
}
