import { preference } from './preference.ts';

export const THEMES = ['system', 'light', 'dark'] as const;

export const theme = preference('theme', THEMES, 'system', (value) => {
  document.documentElement.dataset.theme = value;
});
