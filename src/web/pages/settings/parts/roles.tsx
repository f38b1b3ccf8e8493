import type { ReactNode } from 'react';
import { ROLES, type Role } from '../../../../core/actor.ts';
import { Badge } from '../../../kit/badge.tsx';
import { Select } from '../../../kit/select.tsx';
import { useText } from '../../../lib/text.ts';
import type { Bound } from './form.tsx';

export function RoleChoice(bound: Bound<Role>): ReactNode {
  const t = useText();
  return (
    <Select
      label={t('settingsPage.role')}
      hint={t(`settingsPage.roleHint_${bound.value}`)}
      options={ROLES}
      labelOf={(role) => t(`settingsPage.role_${role}`)}
      {...bound}
    />
  );
}

export function RoleBadge({ of: role }: { of: Role }): ReactNode {
  const t = useText();
  return <Badge tone={role === 'admin' ? 'accent' : 'neutral'}>{t(`settingsPage.role_${role}`)}</Badge>;
}
