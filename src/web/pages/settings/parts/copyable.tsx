import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../../kit/button.tsx';
import { Field } from '../../../kit/field.tsx';
import { useText } from '../../../lib/text.ts';
import styles from '../settings.module.css';

export function Copyable({ label, hint, value }: { label: string; hint?: string; value: string }): ReactNode {
  const t = useText();
  const [outcome, setOutcome] = useState<'copied' | 'failed'>();
  // A page that is served over plain HTTP has no clipboard.
  async function copy(inputId: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(value);
      setOutcome('copied');
    } catch {
      setOutcome('failed');
      document.getElementById(inputId)?.focus();
    }
  }
  return (
    <Field label={label} hint={hint} error={outcome === 'failed' ? t('settingsPage.copyByHand') : undefined}>
      {(control) => (
        <div className={styles.copyable}>
          <input {...control} readOnly value={value} onFocus={({ target }) => target.select()} />
          <Button aria-live="polite" onClick={() => copy(control.id)}>
            {outcome === 'copied' ? <Check size={14} /> : <Copy size={14} />}
            {t(outcome === 'copied' ? 'settingsPage.copied' : 'settingsPage.copy')}
          </Button>
        </div>
      )}
    </Field>
  );
}
