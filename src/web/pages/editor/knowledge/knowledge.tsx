import { type ReactNode, useState } from 'react';
import { LIMITS } from '../../../../definition/limits.ts';
import { Subtle } from '../../../kit/layout.tsx';
import { Segments } from '../../../kit/segments.tsx';
import { onDemand } from '../../../lib/on-demand.tsx';
import { language, useText } from '../../../lib/text.ts';
import { Findings, useFindings } from '../checking/findings.tsx';
import editor from '../editor.module.css';
import { useFieldTexts } from '../form/presentation.ts';
import { plainText } from '../form/typed.ts';
import { useValue } from '../store.ts';
import { tabOf } from '../tabs.ts';
import styles from './knowledge.module.css';

const RichText = onDemand(async () => (await import('./rich-text.tsx')).RichText);

export function Knowledge(): ReactNode {
  const t = useText();
  const { label, help } = useFieldTexts()('runbook', 'knowledge');
  const [value, setValue] = useValue(['knowledge']);
  const [mode, setMode] = useState<'rich' | 'plain'>('rich');
  const text = plainText(value);
  const change = (typed: string): void => setValue(typed || undefined);
  const [size, limit] = [text.length, LIMITS.knowledgeLength].map((count) =>
    count.toLocaleString(language.get()),
  );
  return (
    <>
      <div className={editor.bar}>
        <Segments
          value={mode}
          options={['rich', 'plain']}
          labelOf={(each) => t(`editorPage.${each}`)}
          onChange={setMode}
        />
        <Subtle>{`${size} / ${limit}`}</Subtle>
      </div>
      <Findings findings={useFindings((place) => tabOf(place) === 'knowledge')} />
      {mode === 'rich' ? (
        <RichText label={label} initial={text} onChange={change} />
      ) : (
        <textarea
          className={styles.plain}
          aria-label={label}
          value={text}
          onChange={({ target }) => change(target.value)}
        />
      )}
      <Subtle>
        {help} {mode === 'rich' && t('editorPage.richRewrites')}
      </Subtle>
    </>
  );
}
