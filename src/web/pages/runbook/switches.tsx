import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Section, Subtle } from '../../kit/layout.tsx';
import { ErrorNotice } from '../../kit/notice.tsx';
import { Switch } from '../../kit/switch.tsx';
import { useRight } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { type OfWhole, useChange } from './use-change.ts';

export function Switches({ runbook }: OfWhole): ReactNode {
  const t = useText();
  const change = useChange(runbook.slug);
  const { mutate, error } = useMutation({
    mutationFn: ([setting, body]: [string, object]) => change(`/${setting}`, { method: 'PUT', body }),
  });
  const isActive = runbook.status === 'active';
  const { may, workers } = runbook;
  const mayStop = useRight('stop');
  const mayEdit = useRight('edit');
  const mayProtect = useRight('administer');
  if (!(isActive ? mayStop : mayEdit)) return null;
  const maySwitch = isActive || may.includes('activate');
  return (
    <Section title={t('runbooksPage.access')}>
      {maySwitch ? (
        <Switch
          label={t('runbooksPage.status_active')}
          hint={t('runbooksPage.activeHint')}
          checked={isActive}
          onChange={(on) => mutate(['status', { status: on ? 'active' : 'disabled' }])}
        />
      ) : (
        <Subtle>{t('runbooksPage.adminActivates')}</Subtle>
      )}
      {mayEdit &&
        workers.restricted &&
        (workers.allowed || may.includes('open_to_workers') ? (
          <Switch
            label={t('runbooksPage.workers')}
            hint={t('runbooksPage.workersHint')}
            checked={workers.allowed}
            onChange={(allowed) => mutate(['workers', { allowed }])}
          />
        ) : (
          maySwitch && <Subtle>{t('runbooksPage.adminOpens')}</Subtle>
        ))}
      {mayProtect && (
        <Switch
          label={t('runbooksPage.protected')}
          hint={t('runbooksPage.protectedHint')}
          checked={runbook.protected}
          onChange={(on) => mutate(['protected', { protected: on }])}
        />
      )}
      <ErrorNotice error={error} />
    </Section>
  );
}
