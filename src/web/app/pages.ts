import type { ComponentType } from 'react';
import { onDemand } from '../lib/on-demand.tsx';
import { type Area, loadTexts, type Text } from '../lib/text.ts';

interface Page {
  /** A pattern under `/p/<project>`. Links inside a page are relative to that too. The first match wins. */
  path: string;
  component: ComponentType;
}

interface Section {
  to: string;
  label: Parameters<Text>[0];
}

export const HOME = '/runbooks';

export const SECTIONS: readonly Section[] = [
  { to: '/runbooks', label: 'web.runbooks' },
  { to: '/console', label: 'web.console' },
  { to: '/inbox', label: 'web.inbox' },
  { to: '/settings', label: 'web.settings' },
];

const list = page('runbooksPage', () => import('../pages/runbooks/runbooks-page.tsx'), 'RunbooksPage');
const runbook = page('runbooksPage', () => import('../pages/runbook/runbook-page.tsx'), 'RunbookPage');
const editor = page(
  ['editorPage', 'runbooksPage'],
  () => import('../pages/editor/editor-page.tsx'),
  'EditorPage',
);
const run = page('runPage', () => import('../pages/run/run-page.tsx'), 'RunPage');
const chat = page('console', () => import('../pages/console/console-page.tsx'), 'ConsolePage');
const inbox = page('settingsPage', () => import('../pages/inbox/inbox-page.tsx'), 'InboxPage');
const settings = page('settingsPage', () => import('../pages/settings/settings-page.tsx'), 'SettingsPage');

export const PAGES: readonly Page[] = [
  { path: '/runbooks', component: list },
  { path: '/runbooks/new', component: editor },
  { path: '/runbooks/:slug/edit', component: editor },
  { path: '/runbooks/:slug/:tab?', component: runbook },
  { path: '/runs/:id', component: run },
  { path: '/console', component: chat },
  { path: '/inbox', component: inbox },
  { path: '/settings/*?', component: settings },
];

/** Fetches a page's code and texts together, when it is first opened. */
function page<Name extends string>(
  areas: Area | Area[],
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
  name: Name,
): ComponentType {
  return onDemand<object>(async () => {
    const [module] = await Promise.all([load(), ...[areas].flat().map((area) => loadTexts(area))]);
    return module[name];
  });
}
