import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Redirect, Route, Switch } from 'wouter';
import { Button } from '../kit/button.tsx';
import { ErrorNotice } from '../kit/notice.tsx';
import { Splash } from '../kit/splash.tsx';
import { path } from '../lib/api.ts';
import { type Me, meQuery } from '../lib/queries.ts';
import { useText } from '../lib/text.ts';
import { Shell } from './shell.tsx';
import { SignedOut, SignIn } from './sign-in.tsx';

export function App(): ReactNode {
  return (
    <Switch>
      <Route path="/login" component={SignIn} />
      <Route component={MembersOnly} />
    </Switch>
  );
}

function MembersOnly(): ReactNode {
  const t = useText();
  const { data: me, error, refetch, isFetching } = useQuery(meQuery);
  if (me === null) return <SignedOut />;
  if (me) return <Projects me={me} />;
  return (
    error && (
      <Splash title={t('web.brokenTitle')}>
        <ErrorNotice error={error} />
        <Button busy={isFetching} onClick={() => refetch()}>
          {t('web.tryAgain')}
        </Button>
      </Splash>
    )
  );
}

function Projects({ me }: { me: Me }): ReactNode {
  const t = useText();
  const first = me.projects.find(({ name }) => name === me.project) ?? me.projects[0];
  return (
    <Switch>
      {me.projects.map((project) => (
        <Route key={project.name} path={`/p/${project.name}`} nest>
          <Shell key={project.name} me={me} project={project} />
        </Route>
      ))}
      {first && (
        <Route path="/">
          <Redirect to={path`/p/${first.name}`} replace />
        </Route>
      )}
      <Route>
        <Splash title={t('web.noAccessTitle')}>
          <p>{t('web.noAccess', { email: me.id })}</p>
          {first && <Link to="/">{t('web.goHome')}</Link>}
        </Splash>
      </Route>
    </Switch>
  );
}
