import { type ComponentType, lazy } from 'react';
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

const list = onDemand('runbooksPage', () => import('../pages/runbooks/runbooks-page.tsx'), 'RunbooksPage');
const runbook = onDemand('runbooksPage', () => import('../pages/runbook/runbook-page.tsx'), 'RunbookPage');
const editor = onDemand(
  ['editorPage', 'runbooksPage'],
  () => import('../pages/editor/editor-page.tsx'),
  'EditorPage',
);
const run = onDemand('runPage', () => import('../pages/run/run-page.tsx'), 'RunPage');
const chat = onDemand('console', () => import('../pages/console/console-page.tsx'), 'ConsolePage');
const inbox = onDemand('settingsPage', () => import('../pages/inbox/inbox-page.tsx'), 'InboxPage');
const settings = onDemand(
  'settingsPage',
  () => import('../pages/settings/settings-page.tsx'),
  'SettingsPage',
);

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
function onDemand<Name extends string>(
  areas: Area | Area[],
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
  name: Name,
): ComponentType {
  return lazy<ComponentType>(async () => {
    const [module] = await Promise.all([load(), ...[areas].flat().map((area) => loadTexts(area))]);
    return { default: module[name] };
  });
}
