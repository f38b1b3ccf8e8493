import type { ComponentType, ReactNode } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { Page, Stack } from '../../kit/layout.tsx';
import { useMe, useRight } from '../../lib/project.ts';
import { type Text, useText } from '../../lib/text.ts';
import { Agents } from './agents.tsx';
import { AuditLog } from './audit-log.tsx';
import { Connections } from './connections/connections.tsx';
import { Members } from './members.tsx';
import { Notifications } from './notifications.tsx';
import { Projects } from './projects.tsx';
import styles from './settings.module.css';
import { Tokens } from './tokens.tsx';
import { TriggerDetail } from './triggers/trigger-detail.tsx';
import { Triggers } from './triggers/triggers.tsx';

interface Screen {
  to: string;
  label: Parameters<Text>[0];
  component: ComponentType;
  isHidden?: boolean;
}

export function SettingsPage(): ReactNode {
  const t = useText();
  const [here] = useLocation();
  const screens = useScreens();
  return (
    <Page>
      <div className={styles.layout}>
        <nav aria-label={t('web.settings')}>
          {screens.map(({ to, label }) => (
            <Link key={to} to={to} aria-current={here.startsWith(to) ? 'page' : undefined}>
              {t(label)}
            </Link>
          ))}
        </nav>
        <Stack>
          <Switch>
            {screens.map(({ to, component: Component }) => (
              <Route key={to} path={to}>
                <Component />
              </Route>
            ))}
            <Route path="/settings/triggers/:name">{({ name }) => <TriggerDetail name={name} />}</Route>
            <Redirect to="/settings/members" replace />
          </Switch>
        </Stack>
      </div>
    </Page>
  );
}

function useScreens(): Screen[] {
  const isAdmin = useRight('administer');
  const hasSeveral = useMe().projects.length > 1;
  const screens: Screen[] = [
    { to: '/settings/members', label: 'settingsPage.members', component: Members },
    { to: '/settings/connections', label: 'settingsPage.connections', component: Connections },
    { to: '/settings/triggers', label: 'settingsPage.triggers', component: Triggers },
    { to: '/settings/agents', label: 'settingsPage.agents', component: Agents },
    { to: '/settings/tokens', label: 'settingsPage.tokens', component: Tokens },
    {
      to: '/settings/projects',
      label: hasSeveral ? 'settingsPage.projects' : 'settingsPage.channels',
      component: Projects,
      isHidden: !isAdmin && !hasSeveral,
    },
    { to: '/settings/audit', label: 'settingsPage.audit', component: AuditLog, isHidden: !isAdmin },
    { to: '/settings/notifications', label: 'settingsPage.notifications', component: Notifications },
  ];
  return screens.filter(({ isHidden }) => !isHidden);
}
