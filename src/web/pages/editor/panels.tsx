import type { ReactNode } from 'react';
import { Button } from '../../kit/button.tsx';
import { Subtle } from '../../kit/layout.tsx';
import { Segments } from '../../kit/segments.tsx';
import { Tabs } from '../../kit/tabs.tsx';
import { onDemand } from '../../lib/on-demand.tsx';
import { useText } from '../../lib/text.ts';
import { Basics } from './basics.tsx';
import { Counts, Findings, useFindings } from './checking/findings.tsx';
import styles from './editor.module.css';
import { Knowledge } from './knowledge/knowledge.tsx';
import { Cards, Diagram, LockedCards } from './steps/views.tsx';
import { useEditor, useStore } from './store.ts';
import { TABS, tabOf, useTabs, VIEWS } from './tabs.ts';

const YamlView = onDemand(async () => (await import('./yaml/yaml-view.tsx')).YamlView);

interface Props {
  slug: string | undefined;
  /** What a run does is for an admin to change. */
  isLocked: boolean;
}

export function Panels({ slug, isLocked }: Props): ReactNode {
  const [t, store, { tab, view, show }] = [useText(), useStore(), useTabs()];
  const isYaml = tab === 'steps' && view === 'yaml';
  const isReadable = useEditor(() => isYaml || store.model() !== undefined);
  const ofTheWhole = useFindings((place) => place === '');

  function panel(): ReactNode {
    if (isYaml) return <YamlView isLocked={isLocked} />;
    if (!isReadable) return <Waiting onMend={() => show('steps', 'yaml')} />;
    if (tab === 'basics') return <Basics slug={slug} isLocked={isLocked} />;
    if (tab === 'knowledge') return <Knowledge />;
    if (view === 'cards') return isLocked ? <LockedCards /> : <Cards />;
    if (isLocked) return <Diagram />;
    return (
      <Diagram
        onSelect={(place) => {
          show('steps', 'cards');
          store.seek(place);
        }}
      />
    );
  }

  const tabs = TABS.map((value) => ({
    value,
    label: t(`editorPage.tab_${value}`),
    badge: <Counts claims={(place) => (place === '' ? 'steps' : tabOf(place)) === value} />,
  }));
  return (
    <Tabs label={t('editorPage.parts')} value={tab} tabs={tabs} onChange={show}>
      {tab === 'steps' && (
        <div className={styles.bar}>
          <Segments
            value={view}
            options={VIEWS}
            labelOf={(value) => t(`editorPage.view_${value}`)}
            onChange={(value) => show('steps', value)}
          />
          <Subtle>{t(isLocked ? 'editorPage.readOnly' : `editorPage.hint_${view}`)}</Subtle>
        </div>
      )}
      {isReadable && !isYaml && <Findings findings={ofTheWhole} />}
      {panel()}
    </Tabs>
  );
}

function Waiting({ onMend }: { onMend(): void }): ReactNode {
  const t = useText();
  const findings = useFindings(() => true).map((finding) => ({
    ...finding,
    message: `${t('web.line', { line: finding.line ?? 1 })}: ${finding.message}`,
  }));
  return (
    <div className={`${styles.panel} ${styles.waiting}`}>
      <h2>{t('editorPage.waitingTitle')}</h2>
      <p>{t('editorPage.waiting')}</p>
      <Findings findings={findings} />
      <Button onClick={onMend}>{t('editorPage.mendYaml')}</Button>
    </div>
  );
}
