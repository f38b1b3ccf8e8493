import type { ReactNode } from 'react';
import { Select } from '../kit/select.tsx';
import { LANGUAGE_NAMES, LANGUAGES, language, switchLanguage, useText } from '../lib/text.ts';
import { THEMES, theme } from '../lib/theme.ts';

export function LanguageSelect({ hideLabel }: { hideLabel?: boolean }): ReactNode {
  const t = useText();
  return (
    <Select
      label={t('web.language')}
      hideLabel={hideLabel}
      value={language.use()}
      options={LANGUAGES}
      labelOf={(locale) => LANGUAGE_NAMES[locale]}
      onChange={switchLanguage}
    />
  );
}

export function ThemeSelect(): ReactNode {
  const t = useText();
  return (
    <Select
      label={t('web.theme')}
      value={theme.use()}
      options={THEMES}
      labelOf={(each) => t(`web.theme_${each}`)}
      onChange={theme.set}
    />
  );
}
