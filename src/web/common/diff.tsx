import type { ReactNode } from 'react';
import type { Tone } from '../kit/badge.tsx';
import { useText } from '../lib/text.ts';
import styles from './shared.module.css';

const TONES = new Map<string, Tone>([
  ['+', 'good'],
  ['-', 'danger'],
  ['@', 'neutral'],
]);

/** Shows a unified diff, with the head of each hunk in words. */
export function Diff({ patch }: { patch: string }): ReactNode {
  const t = useText();
  const lines = [...patch.slice(patch.search(/^@@/m)).matchAll(/^(?:[ +-].*|@@.*\+(\d+).*)$/gm)];
  return (
    <pre className={styles.diff}>
      {lines.map(({ 0: text, 1: line, index }) => (
        <span key={index} data-tone={TONES.get(text.charAt(0))}>
          {line ? t('web.line', { line }) : text}
        </span>
      ))}
    </pre>
  );
}
