import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Section } from '../../kit/layout.tsx';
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
  const isActiveBarred = !isActive && !may.includes('activate');
  const isWorkersBarred = !workers.allowed && !may.includes('open_to_workers');
  return (
    <Section title={t('runbooksPage.access')}>
      <Switch
        label={t('runbooksPage.status_active')}
        hint={t(isActiveBarred ? 'runbooksPage.adminSwitches' : 'runbooksPage.activeHint')}
        disabled={isActiveBarred}
        checked={isActive}
        onChange={(on) => mutate(['status', { status: on ? 'active' : 'disabled' }])}
      />
      {mayEdit && workers.restricted && (
        <Switch
          label={t('runbooksPage.workers')}
          hint={t(isWorkersBarred ? 'runbooksPage.adminSwitches' : 'runbooksPage.workersHint')}
          disabled={isWorkersBarred}
          checked={workers.allowed}
          onChange={(allowed) => mutate(['workers', { allowed }])}
        />
      )}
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
