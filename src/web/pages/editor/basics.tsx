import type { ReactNode } from 'react';
import { slugFromName } from '../../../definition/slug.ts';
import { useText } from '../../lib/text.ts';
import styles from './editor.module.css';
import { Field } from './form/field.tsx';
import form from './form/form.module.css';
import { ObjectFields, UnknownFields } from './form/object-field.tsx';
import { FoldedFields } from './form/parted-fields.tsx';
import { useFieldTexts } from './form/presentation.ts';
import { plainText } from './form/typed.ts';
import { useValueAt } from './store.ts';
import { DEFINITION, tabOf } from './tabs.ts';

const ROOT = { path: [], shape: DEFINITION, owner: 'runbook' };
const ALL = Object.keys(DEFINITION.fields);
const WORDS = ['name', 'description', 'tags'];
const ESTIMATE = 'estimated_minutes';
const TIMES = [ESTIMATE, 'max_minutes'];
const FOLDED = ['tests'];
const REST = ALL.filter(
  (name) => tabOf(name) === 'basics' && !['slug', ...WORDS, ...TIMES, ...FOLDED].includes(name),
);
const GUIDE = ['purpose', 'target', 'thresholds', 'notFor', 'effects'] as const;

/** Locked, it leaves out the fields that decide what a run does. */
export function Basics({ slug, isLocked }: { slug: string | undefined; isLocked: boolean }): ReactNode {
  const t = useText();
  return (
    <div className={styles.basics}>
      <div className={`${styles.panel} ${form.fields}`}>
        <ObjectFields {...ROOT} names={WORDS} />
        <SlugField saved={slug} />
        <ObjectFields {...ROOT} names={isLocked ? [ESTIMATE] : TIMES} />
        <UnknownFields path={[]} known={ALL} />
      </div>
      <aside className={styles.guide}>
        <h2>{t('editorPage.guide')}</h2>
        <p>{t('editorPage.guideWhy')}</p>
        <ul>
          {GUIDE.map((point) => (
            <li key={point}>{t(`editorPage.guide_${point}`)}</li>
          ))}
        </ul>
        <p>{t('editorPage.guideStyle')}</p>
        <blockquote>{t('editorPage.guideExample')}</blockquote>
      </aside>
      <div className={`${styles.panel} ${form.fields}`}>
        {!isLocked && <ObjectFields {...ROOT} names={REST} />}
        <FoldedFields {...ROOT} names={FOLDED} title={t('editorPage.moreOptions')} />
      </div>
    </div>
  );
}

/** Left empty, it shows the slug that the runbook has or will get. */
function SlugField({ saved }: { saved: string | undefined }): ReactNode {
  const t = useText();
  const { label, help } = useFieldTexts()('runbook', 'slug');
  const fallback = useValueAt(['name'], (name) => saved ?? (name ? slugFromName(plainText(name)) : ''));
  const field = DEFINITION.fields.slug;
  return (
    field && (
      <Field
        path={['slug']}
        shape={field.shape}
        field={{ ...field, fallback }}
        label={label}
        help={saved ? t('editorPage.slugFixed') : help}
      />
    )
  );
}
