import { createInstance } from 'i18next';
import { useCallback } from 'react';
import type { MessageKey } from '../../text/message.ts';
import type { Locale } from '../../text/translate.ts';
import { preference } from './preference.ts';

/** A file in `locales/<language>/`. A page's area is listed in `FILES`, and loads with the page. */
export type Area = 'web' | 'console' | 'runbooksPage' | 'runPage' | 'editorPage' | 'settingsPage';
export type Text = (
  key: Extract<MessageKey, `${Area}.${string}`>,
  params?: Record<string, string | number>,
) => string;

const FILES = import.meta.glob<object>('../../../locales/*/{web,console,*Page}.json', { import: 'default' });

/** Each in its own words, so that anyone can find theirs. */
export const LANGUAGE_NAMES: Record<Locale, string> = { en: 'English', ja: '日本語' };
export const LANGUAGES: readonly Locale[] = ['en', 'ja'];

const [ofBrowser = 'en'] = navigator.languages.flatMap((tag) =>
  LANGUAGES.filter((each) => tag.split('-')[0] === each),
);

export const language = preference('language', LANGUAGES, ofBrowser, (value) => {
  document.documentElement.lang = value;
});

// `translate` would bring every text of both languages along.
const i18n = createInstance();
void i18n.init({
  resources: {},
  initAsync: false,
  nsSeparator: '.',
  keySeparator: false,
  interpolation: { prefix: '%{', suffix: '}', escapeValue: false },
});

const inUse = new Set<Area>();

export async function loadTexts(area: Area, locale = language.get()): Promise<void> {
  inUse.add(area);
  i18n.addResourceBundle(locale, area, await FILES[`../../../locales/${locale}/${area}.json`]?.());
}

export async function switchLanguage(locale: Locale): Promise<void> {
  await Promise.all([...inUse].map((area) => loadTexts(area, locale)));
  language.set(locale);
}

/** For code outside components. */
export const text: Text = (key, params) => inLanguage(language.get(), key, params);

/** Renders the component again when the language changes. */
export function useText(): Text {
  const locale = language.use();
  return useCallback((key, params) => inLanguage(locale, key, params), [locale]);
}

function inLanguage(lng: Locale, ...[key, params = {}]: Parameters<Text>): string {
  const count = typeof params.count === 'number' ? params.count : undefined;
  return i18n.t(key, { lng, count, replace: params });
}
