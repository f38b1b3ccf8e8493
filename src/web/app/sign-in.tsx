import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useLocationProperty } from 'wouter/use-browser-location';
import { Button } from '../kit/button.tsx';
import { ErrorNotice } from '../kit/notice.tsx';
import { Splash } from '../kit/splash.tsx';
import { ApiError, api } from '../lib/api.ts';
import { queryClient } from '../lib/queries.ts';
import { useText } from '../lib/text.ts';
import styles from './app.module.css';
import { LanguageSelect } from './preferences.tsx';

/** The token is in the fragment, which no server or link preview is sent. Only a click spends it. */
export function SignIn(): ReactNode {
  const token = useLocationProperty(() => location.hash.slice(1));
  return token ? <SpendLink key={token} token={token} /> : <SignedOut />;
}

function SpendLink({ token }: { token: string }): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => api('/api/v1/session', { method: 'POST', body: { token } }),
    onSuccess() {
      queryClient.clear();
      navigate('/', { replace: true });
    },
  });
  if (error instanceof ApiError && [401, 422].includes(error.status)) {
    return <NewLink title={t('web.linkSpentTitle')} reason={t('web.linkSpent')} />;
  }
  return (
    <Splash title={t('web.signInTitle')}>
      <p>{t('web.signInOnce')}</p>
      <Button look="primary" busy={isPending} onClick={() => mutate()}>
        {t('web.signIn')}
      </Button>
      <ErrorNotice error={error} />
    </Splash>
  );
}

export function SignedOut(): ReactNode {
  const t = useText();
  return <NewLink title={t('web.signInTitle')} reason={t('web.signedOut')} />;
}

function NewLink({ title, reason }: { title: string; reason: string }): ReactNode {
  const t = useText();
  const ways = [
    [t('web.inSlack'), '/runbook login'],
    [t('web.inTeams'), '@Runbook login'],
    [t('web.onServer'), 'runbook login you@example.com'],
  ];
  return (
    <Splash title={title}>
      <p>{reason}</p>
      <dl className={styles.ways}>
        {ways.map(([where, words]) => (
          <div key={words}>
            <dt>{where}</dt>
            <dd>
              <code>{words}</code>
            </dd>
          </div>
        ))}
      </dl>
      <LanguageSelect hideLabel />
    </Splash>
  );
}
