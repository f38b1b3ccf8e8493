import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { NotFound } from '../common/loaded-page.tsx';
import { Select } from '../kit/select.tsx';
import { Logo } from '../kit/splash.tsx';
import { Toasts } from '../kit/toast.tsx';
import { path } from '../lib/api.ts';
import { type Project, VisitContext } from '../lib/project.ts';
import type { Me } from '../lib/queries.ts';
import { useText } from '../lib/text.ts';
import { AccountMenu } from './account-menu.tsx';
import styles from './app.module.css';
import { CrashGuard } from './crash-guard.tsx';
import { Home } from './home.tsx';
import { PAGES, SECTIONS } from './pages.ts';
import { UnreadCount } from './unread-count.tsx';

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
        <Main />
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
          {to === '/inbox' && <UnreadCount />}
        </Link>
      ))}
    </nav>
  );
}

/** Another page begins at its top, and takes the focus if what had it is gone. */
function Main(): ReactNode {
  const main = useRef<HTMLElement>(null);
  const [here] = useLocation();
  const shown = useRef(here);
  useEffect(() => {
    if (shown.current === here) return;
    shown.current = here;
    main.current?.scrollTo({ top: 0 });
    if (document.activeElement === document.body) main.current?.focus();
  }, [here]);
  return (
    <main ref={main} id="main" tabIndex={-1} className={styles.main}>
      <CurrentPage />
    </main>
  );
}

function CurrentPage(): ReactNode {
  return (
    <Switch>
      {PAGES.map(({ path: pattern, component: Page }) => (
        <Route key={pattern} path={pattern}>
          <CrashGuard key={pattern}>
            <Page />
          </CrashGuard>
        </Route>
      ))}
      <Route path="/" component={Home} />
      <Route>
        <NotFound />
      </Route>
    </Switch>
  );
}
