import { type ReactNode, useState } from 'react';
import { Button } from '../../kit/button.tsx';
import { Input } from '../../kit/field.tsx';
import { Checkbox } from '../../kit/switch.tsx';
import { useText } from '../../lib/text.ts';
import styles from './settings.module.css';

/** Gives the filter as a query string. */
export function AuditFilter({ onChange }: { onChange(search: string): void }): ReactNode {
  const t = useText();
  const [filter, setFilter] = useState({ actor: '', action: '', outcome: '' });
  return (
    <form
      className={styles.filters}
      onSubmit={(event) => {
        event.preventDefault();
        onChange(String(new URLSearchParams(filter)));
      }}
    >
      <Input
        label={t('settingsPage.auditActor')}
        placeholder="name@example.com"
        autoCapitalize="none"
        value={filter.actor}
        onChange={(actor) => setFilter({ ...filter, actor })}
      />
      <Input
        label={t('settingsPage.auditAction')}
        placeholder="run.approve"
        autoCapitalize="none"
        value={filter.action}
        onChange={(action) => setFilter({ ...filter, action })}
      />
      <Checkbox
        label={t('settingsPage.auditOnlyRefused')}
        checked={filter.outcome === 'refused'}
        onChange={(isOn) => setFilter({ ...filter, outcome: isOn ? 'refused' : '' })}
      />
      <Button type="submit">{t('settingsPage.auditFilter')}</Button>
    </form>
  );
}
