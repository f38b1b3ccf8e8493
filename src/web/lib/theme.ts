import { preference } from './preference.ts';

export const theme = preference('theme', ['system', 'light', 'dark'], 'system', (value) => {
  document.documentElement.dataset.theme = value;
});
