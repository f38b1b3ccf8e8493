import { useSearchParams } from 'wouter';
import { definition } from '../../../definition/schema/definition.ts';
import { isWithin } from './document/path.ts';
import { objectShape } from './form/shape.ts';

export const TABS = ['basics', 'knowledge', 'steps'] as const;
export const VIEWS = ['cards', 'flow', 'yaml'] as const;
export type Tab = (typeof TABS)[number];
export type View = (typeof VIEWS)[number];

export const DEFINITION = objectShape(definition);
export const STEP_LISTS = Object.keys(DEFINITION.fields).filter(
  (name) => DEFINITION.fields[name]?.shape.kind === 'steps',
);

export function tabOf(place: string): Tab {
  if (STEP_LISTS.some((list) => isWithin(place, list))) return 'steps';
  return isWithin(place, 'knowledge') ? 'knowledge' : 'basics';
}

/** They are in the address, so a reload comes back to them. */
export function useTabs(): { tab: Tab; view: View; show(tab: Tab, view?: View): void } {
  const [search, setSearch] = useSearchParams();
  const current = VIEWS.find((view) => view === search.get('view')) ?? 'cards';
  return {
    tab: TABS.find((tab) => tab === search.get('tab')) ?? 'basics',
    view: current,
    show: (tab, view = current) => setSearch({ tab, view }, { replace: true }),
  };
}
