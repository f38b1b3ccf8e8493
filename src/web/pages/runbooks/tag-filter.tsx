import { X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '../../kit/button.tsx';
import { Input } from '../../kit/field.tsx';
import { Menu } from '../../kit/menu.tsx';
import { Checkbox } from '../../kit/switch.tsx';
import { useText } from '../../lib/text.ts';
import styles from './runbooks.module.css';

interface Props {
  known: readonly string[];
  chosen: string[];
  onChange(tags: string[]): void;
}

const SEEN_AT_A_GLANCE = 10;
const MOST_OFFERED = 100;

export function TagFilter({ known, chosen, onChange }: Props): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState('');
  const tags = useMemo(() => known.toSorted(new Intl.Collator().compare), [known]);
  const offered = tags
    .filter((tag) => tag.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, MOST_OFFERED);
  const drop = (tag: string): void => onChange(chosen.filter((each) => each !== tag));
  return (
    <>
      {tags.length > 0 && (
        <Menu label={t('runbooksPage.tags')}>
          <div className={styles.tagList}>
            {tags.length > SEEN_AT_A_GLANCE && (
              <Input
                hideLabel
                label={t('runbooksPage.findTag')}
                placeholder={t('runbooksPage.findTag')}
                value={typed}
                onChange={setTyped}
              />
            )}
            {offered.map((tag) => (
              <Checkbox
                key={tag}
                label={tag}
                checked={chosen.includes(tag)}
                onChange={(on) => (on ? onChange([...chosen, tag]) : drop(tag))}
              />
            ))}
          </div>
        </Menu>
      )}
      {chosen.map((tag) => (
        <Button
          key={tag}
          look="quiet"
          aria-label={t('runbooksPage.dropTag', { tag })}
          onClick={() => drop(tag)}
        >
          {tag}
          <X size={14} />
        </Button>
      ))}
    </>
  );
}
