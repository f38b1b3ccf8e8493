import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Preferences } from '../../../api/openapi/replies/inbox.ts';
import { PageHeader, Section } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { ErrorNotice } from '../../kit/notice.tsx';
import { Select } from '../../kit/select.tsx';
import { Switch } from '../../kit/switch.tsx';
import { api } from '../../lib/api.ts';
import { queryClient } from '../../lib/queries.ts';
import { LANGUAGE_NAMES, LANGUAGES, useText } from '../../lib/text.ts';

const PREFERENCES = '/api/v1/me/preferences';
const queryKey = ['preferences'];

export function Notifications(): ReactNode {
  const t = useText();
  const query = useQuery({ queryKey, queryFn: ({ signal }) => api<Preferences>(PREFERENCES, { signal }) });
  return (
    <>
      <PageHeader title={t('settingsPage.notifications')}>{t('settingsPage.notificationsAbout')}</PageHeader>
      <Loaded query={query}>{(stored) => <Switches stored={stored} />}</Loaded>
    </>
  );
}

function Switches({ stored }: { stored: Preferences }): ReactNode {
  const t = useText();
  // A switch moves at once, and moves back if the server says no.
  const [wanted, setWanted] = useState<Preferences>();
  const shown = wanted ?? stored;
  const { mutate, error } = useMutation({
    scope: { id: PREFERENCES },
    mutationFn: (body: Preferences) => api<Preferences>(PREFERENCES, { method: 'PUT', body }),
    onSuccess: (saved) => queryClient.setQueryData(queryKey, saved),
  });
  function set(changed: Partial<Preferences>): void {
    const next = { ...shown, ...changed };
    setWanted(next);
    mutate(next, { onError: () => setWanted(undefined) });
  }
  return (
    <>
      <ErrorNotice error={error} />
      <Section title={t('settingsPage.mail')}>
        <Switch
          label={t('settingsPage.sendMail')}
          checked={shown.email}
          onChange={(email) => set({ email })}
        />
        <Select
          label={t('settingsPage.mailLanguage')}
          value={shown.locale ?? ''}
          options={['', ...LANGUAGES]}
          labelOf={(locale) => (locale ? LANGUAGE_NAMES[locale] : t('settingsPage.serverLanguage'))}
          onChange={(locale) => set({ locale: locale || null })}
        />
      </Section>
      <Section title={t('settingsPage.mailKinds')}>
        {(Object.keys(shown.kinds) as (keyof Preferences['kinds'])[]).map((kind) => (
          <Switch
            key={kind}
            label={t(`settingsPage.kind_${kind}`)}
            hint={t(`settingsPage.kindHint_${kind}`)}
            checked={shown.kinds[kind]}
            disabled={!shown.email}
            onChange={(isOn) => set({ kinds: { ...shown.kinds, [kind]: isOn } })}
          />
        ))}
      </Section>
    </>
  );
}
