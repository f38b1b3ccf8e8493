import { type ReactNode, useState } from 'react';
import { Flow } from '../../common/flow/index.tsx';
import { WrittenSteps } from '../../common/steps/index.tsx';
import { Section } from '../../kit/layout.tsx';
import { Segments } from '../../kit/segments.tsx';
import { useText } from '../../lib/text.ts';
import type { OfWhole } from './use-change.ts';

export function Steps({ runbook: { resolved } }: OfWhole): ReactNode {
  const t = useText();
  const [view, setView] = useState<'list' | 'flow'>('list');
  const views = resolved.steps.length > 0 && (
    <Segments
      value={view}
      options={['list', 'flow']}
      labelOf={(each) => t(each === 'list' ? 'runbooksPage.asList' : 'web.flow')}
      onChange={setView}
    />
  );
  return (
    <Section title={t('runbooksPage.steps')} actions={views}>
      {view === 'flow' ? <Flow definition={resolved} /> : <WrittenSteps definition={resolved} />}
    </Section>
  );
}
