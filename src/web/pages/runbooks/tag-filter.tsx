import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../kit/button.tsx';
import { Checklist } from '../../kit/checklist.tsx';
import { Menu } from '../../kit/menu.tsx';
import { useText } from '../../lib/text.ts';

interface Props {
  known: readonly string[];
  chosen: string[];
  onChange(tags: string[]): void;
}

export function TagFilter({ known, chosen, onChange }: Props): ReactNode {
  const t = useText();
  return (
    <>
      {known.length > 0 && (
        <Menu label={t('runbooksPage.tags')}>
          <Checklist
            searchLabel={t('runbooksPage.findTag')}
            words={known}
            chosen={chosen}
            onChange={onChange}
          />
        </Menu>
      )}
      {chosen.map((tag) => (
        <Button
          key={tag}
          look="quiet"
          aria-label={t('runbooksPage.dropTag', { tag })}
          onClick={() => onChange(chosen.filter((each) => each !== tag))}
        >
          {tag}
          <X size={14} />
        </Button>
      ))}
    </>
  );
}
