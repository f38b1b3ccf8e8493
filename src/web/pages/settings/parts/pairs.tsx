import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../../kit/button.tsx';
import type { FieldError } from '../../../lib/api.ts';
import { text, useText } from '../../../lib/text.ts';
import styles from '../settings.module.css';
import { LiteralInput, Secret } from './controls.tsx';
import { refuseField } from './typed.ts';

export interface Pair {
  key: number;
  name: string;
  value: string;
  /** The server has a value under this name, which it never shows. */
  isStored: boolean;
}

let pairsMade = 0;

export function newPair(name = '', value = '', isStored = false): Pair {
  return { key: pairsMade++, name, value, isStored };
}

/** Empty rows are left out. */
export function recordOf<Value>(
  field: string,
  pairs: readonly Pair[],
  read: (pair: Pair) => Value,
): Record<string, Value> {
  const record = new Map<string, Value>();
  for (const pair of pairs) {
    const name = pair.name.trim();
    if (record.has(name)) refuseField(`${field}.${name}`, text('settingsPage.nameTaken'));
    if (name) record.set(name, read(pair));
    else if (pair.value) refuseField(`${field}.`, text('settingsPage.needsName'));
  }
  return Object.fromEntries(record);
}

interface Props {
  problems: readonly FieldError[];
  name: string;
  value: Pair[];
  label: string;
  hint: string;
  addLabel: string;
  secret?: boolean;
  onChange(pairs: Pair[]): void;
}

/** Rows of a name and a value. */
export function Pairs(props: Props): ReactNode {
  const { problems, name: field, value: pairs, label, hint, addLabel, secret, onChange } = props;
  const t = useText();
  const problemAt = (path: string): string | undefined =>
    problems.find((problem) => problem.path.replace(/\[.*/, '') === path)?.message;
  const edit = (pair: Pair, edited: Partial<Pair>): void =>
    onChange(pairs.map((each) => (each === pair ? { ...pair, ...edited } : each)));
  const rowPaths = pairs.map(({ name }) => `${field}.${name.trim()}`);
  const ofNoRow = problems.filter(
    ({ path }) => path.startsWith(field) && !rowPaths.includes(path.replace(/\[.*/, '')),
  );
  return (
    <fieldset className={styles.group}>
      <legend>{label}</legend>
      <p>{hint}</p>
      {pairs.map((pair) => {
        const valueProps = {
          label: t('settingsPage.valueOf', { name: pair.name || label }),
          hideLabel: true,
          value: pair.value,
          error: problemAt(`${field}.${pair.name.trim()}`),
          onChange: (value: string) => edit(pair, { value }),
        };
        return (
          <div key={pair.key} className={styles.pair}>
            <LiteralInput
              label={t('settingsPage.nameIn', { group: label })}
              hideLabel
              placeholder={t('settingsPage.name')}
              readOnly={pair.isStored}
              autoFocus={!pair.name}
              value={pair.name}
              onChange={(name) => edit(pair, { name })}
            />
            {secret ? <Secret isStored={pair.isStored} {...valueProps} /> : <LiteralInput {...valueProps} />}
            <Button
              look="quiet"
              aria-label={`${t('settingsPage.remove')}: ${pair.name || label}`}
              onClick={() => onChange(pairs.filter((each) => each !== pair))}
            >
              <X size={16} />
            </Button>
          </div>
        );
      })}
      {ofNoRow.map(({ path, message }) => (
        <p key={path + message} role="alert">
          {message}
        </p>
      ))}
      <Button onClick={() => onChange([...pairs, newPair()])}>
        <Plus size={14} />
        {addLabel}
      </Button>
    </fieldset>
  );
}
