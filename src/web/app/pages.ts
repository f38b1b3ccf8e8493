import { type ComponentType, lazy } from 'react';
import { type Area, loadTexts, type Text } from '../lib/text.ts';

interface Page {
  /** A pattern under `/p/<project>`. Links inside a page are relative to that too. */
  path: string;
  /** Puts the page in the navigation. */
  label?: Parameters<Text>[0];
  component: ComponentType;
}

export const HOME = '/console';

export const PAGES: readonly Page[] = [
  {
    path: '/console',
    label: 'web.console',
    component: onDemand(
      'console',
      async () => (await import('../pages/console/console-page.tsx')).ConsolePage,
    ),
  },
];

/** Fetches a page's code and texts together, when it is first opened. */
function onDemand(area: Area, load: () => Promise<ComponentType>): ComponentType {
  return lazy(async () => {
    const [component] = await Promise.all([load(), loadTexts(area)]);
    return { default: component };
  });
}
