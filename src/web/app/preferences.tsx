import type { ReactNode } from 'react';
import { Select } from '../kit/select.tsx';
import { LANGUAGES, language, switchLanguage, useText } from '../lib/text.ts';
import { theme } from '../lib/theme.ts';

export function LanguageSelect({ hideLabel }: { hideLabel?: boolean }): ReactNode {
  const t = useText();
  return (
    <Select
      label={t('web.language')}
      hideLabel={hideLabel}
      value={language.use()}
      options={LANGUAGES}
      onChange={switchLanguage}
    />
  );
}

export function ThemeSelect(): ReactNode {
  const t = useText();
  const options = [
    { value: 'system', label: t('web.themeSystem') },
    { value: 'light', label: t('web.themeLight') },
    { value: 'dark', label: t('web.themeDark') },
  ] as const;
  return <Select label={t('web.theme')} value={theme.use()} options={options} onChange={theme.set} />;
}
