import { createInstance } from 'i18next';
import { en } from './catalog-en.ts';
import { ja } from './catalog-ja.ts';
import type { Message, MessageParam } from './message.ts';

export const LOCALES = ['en', 'ja'] as const;
export type Locale = (typeof LOCALES)[number];

const i18n = createInstance();
void i18n.init({
  resources: { en, ja },
  fallbackLng: 'en',
  initAsync: false,
  nsSeparator: '.',
  keySeparator: false,
  // Texts quote Jinja2, so `{{ }}` can't be the placeholder. Each surface escapes for its own markup.
  interpolation: { prefix: '%{', suffix: '}', escapeValue: false },
});
i18n.services.formatter?.add('duration', (seconds: number, locale) => formatDuration(seconds, locale));

/** Texts may format a value: `%{size, number}`, `%{names, list}`, `%{seconds, duration}`. */
export function translate({ key, params = {} }: Message, locale: Locale): string {
  const replace = Object.fromEntries(
    Object.entries(params).map(([name, value]) => [name, resolve(value, locale)]),
  );
  const count = typeof params.count === 'number' ? params.count : undefined;
  return i18n.t(key, { lng: locale, count, replace });
}

/** The supported language of a tag such as `ja-JP`. */
export function localeOf(tag: string | undefined): Locale | undefined {
  return LOCALES.find((locale) => tag?.toLowerCase().split(/[-_]/)[0] === locale);
}

function resolve(value: MessageParam, locale: Locale): unknown {
  if (typeof value !== 'object') return value;
  return 'key' in value ? translate(value, locale) : value.map((item) => resolve(item, locale));
}

function formatDuration(seconds: number, locale: string | undefined): string {
  const whole = seconds < 60 ? seconds : Math.round(seconds);
  const amounts = { hour: Math.floor(whole / 3600), minute: Math.floor(whole / 60) % 60, second: whole % 60 };
  return Object.entries(amounts)
    .filter(([unit, amount]) => amount > 0 || (unit === 'second' && whole === 0))
    .map(([unit, amount]) => amount.toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 }))
    .join(' ');
}
