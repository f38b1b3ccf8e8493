import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId } from 'react';
import { Button } from '../kit/button.tsx';
import { ErrorNotice } from '../kit/notice.tsx';
import { api } from '../lib/api.ts';
import { useText } from '../lib/text.ts';
import styles from './app.module.css';
import { LanguageSelect, ThemeSelect } from './preferences.tsx';

export function AccountMenu({ email }: { email: string }): ReactNode {
  const t = useText();
  const id = useId();
  const signOut = useMutation({
    mutationFn: () => api('/api/v1/session', { method: 'DELETE' }),
    // A new page keeps nothing of the person in memory.
    onSuccess: () => location.assign('/'),
  });
  return (
    <>
      <Button look="quiet" popoverTarget={id} aria-label={t('web.account')}>
        <span className={styles.avatar} aria-hidden>
          {[...email][0]}
        </span>
      </Button>
      <div id={id} popover="auto" className={styles.menu}>
        <strong>{email}</strong>
        <LanguageSelect />
        <ThemeSelect />
        <Button busy={signOut.isPending} onClick={() => signOut.mutate()}>
          {t('web.signOut')}
        </Button>
        <ErrorNotice error={signOut.error} />
      </div>
    </>
  );
}
