import { type ReactNode, Suspense, useMemo } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { Select } from '../kit/select.tsx';
import { EmptyState, Logo } from '../kit/splash.tsx';
import { Toasts } from '../kit/toast.tsx';
import { path } from '../lib/api.ts';
import { type Project, VisitContext } from '../lib/project.ts';
import type { Me } from '../lib/queries.ts';
import { useText } from '../lib/text.ts';
import { AccountMenu } from './account-menu.tsx';
import styles from './app.module.css';
import { CrashGuard } from './crash-guard.tsx';
import { Home } from './home.tsx';
import { HOME, PAGES, SECTIONS } from './pages.ts';

export function Shell({ me, project }: { me: Me; project: Project }): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const visit = useMemo(() => ({ me, project }), [me, project]);
  return (
    <VisitContext value={visit}>
      <div className={styles.shell}>
        <header className={styles.header}>
          <a href="#main" className="visually-hidden">
            {t('web.skip')}
          </a>
          <span className={styles.brand}>
            <Logo size={24} />
            <span>Runbook</span>
          </span>
          {me.projects.length > 1 && (
            <Select
              label={t('web.project')}
              hideLabel
              value={project.name}
              options={me.projects.map(({ name }) => name)}
              labelOf={(name) => name}
              onChange={(name) => navigate(path`~/p/${name}`)}
            />
          )}
          <Navigation />
          <AccountMenu email={me.id} />
        </header>
        <main id="main" tabIndex={-1} className={styles.main}>
          <CurrentPage />
        </main>
        <Toasts />
      </div>
    </VisitContext>
  );
}

function Navigation(): ReactNode {
  const t = useText();
  const [here] = useLocation();
  return (
    <nav className={styles.navigation}>
      {SECTIONS.map(({ to, label }) => (
        <Link
          key={to}
          to={to}
          aria-current={here.replace(/^\/runs\//, '/runbooks/').startsWith(to) ? 'page' : undefined}
        >
          {t(label)}
        </Link>
      ))}
    </nav>
  );
}

function CurrentPage(): ReactNode {
  const t = useText();
  return (
    <Switch>
      {PAGES.map(({ path: pattern, component: Page }) => (
        <Route key={pattern} path={pattern}>
          <CrashGuard key={pattern}>
            <Suspense>
              <Page />
            </Suspense>
          </CrashGuard>
        </Route>
      ))}
      <Route path="/" component={Home} />
      <Route>
        <EmptyState title={t('web.notFound')} level="h1">
          <Link to={HOME}>{t('web.goHome')}</Link>
        </EmptyState>
      </Route>
    </Switch>
  );
}
