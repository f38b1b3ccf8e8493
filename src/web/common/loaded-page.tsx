import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';
import { Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { EmptyState } from '../kit/splash.tsx';
import { isRefusal } from '../lib/api.ts';
import { useText } from '../lib/text.ts';

/** A page about one thing, which may not be there. */
export function LoadedPage<Data>(props: ComponentProps<typeof Loaded<Data>>): ReactNode {
  const { data, error } = props.query;
  if (data === undefined && isRefusal(error) && error.status === 404)
    return <NotFound reason={error.message} />;
  return (
    <Page>
      <Loaded {...props} />
    </Page>
  );
}

export function NotFound({ reason }: { reason?: string }): ReactNode {
  const t = useText();
  return (
    <EmptyState title={t('web.notFound')} level="h1">
      {reason && <p>{reason}</p>}
      <Link to="/runbooks">{t('web.goHome')}</Link>
    </EmptyState>
  );
}
