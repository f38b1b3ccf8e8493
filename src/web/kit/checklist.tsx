import { type ReactNode, useMemo, useState } from 'react';
import { Input } from './field.tsx';
import styles from './parts.module.css';
import { Checkbox } from './switch.tsx';

interface Props {
  /** Of the search box that a long list gets. */
  searchLabel: string;
  words: readonly string[];
  chosen: readonly string[];
  onChange(chosen: string[]): void;
}

const SEEN_AT_A_GLANCE = 10;
const MOST_OFFERED = 50;
const { compare } = new Intl.Collator(undefined, { numeric: true });

/** Chooses any of some words. Of thousands it shows the first that match, and those that are chosen. */
export function Checklist({ searchLabel, words, chosen, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const sorted = useMemo(() => words.toSorted(compare), [words]);
  const wanted = typed.trim().toLowerCase();
  const offered = sorted
    .filter((word) => word.toLowerCase().includes(wanted))
    .filter((word, index) => index < MOST_OFFERED || chosen.includes(word));
  return (
    <div className={styles.checklist}>
      {words.length > SEEN_AT_A_GLANCE && (
        <Input
          hideLabel
          label={searchLabel}
          placeholder={searchLabel}
          value={typed}
          onChange={setTyped}
          // It would send the form around it.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      {offered.map((word) => (
        <Checkbox
          key={word}
          label={word}
          checked={chosen.includes(word)}
          onChange={(isOn) => onChange(isOn ? [...chosen, word] : chosen.filter((each) => each !== word))}
        />
      ))}
    </div>
  );
}
