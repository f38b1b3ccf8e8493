import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

/** In the app's own colours, so it follows the light and the dark theme. */
export const LOOK: Extension = [
  EditorView.theme({
    '&': { height: 'max(20rem, 100dvh - 22rem)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { font: 'var(--control-text) / 1.6 var(--font-code)' },
    '.cm-content': { caretColor: 'var(--text)', outline: 'none' },
    '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--text-subtle)' },
    // The library draws these with `data:` images, which the content policy forbids.
    '.cm-lint-marker': { content: 'normal', margin: '0.2em', borderRadius: '50%', scale: '0.6' },
    '.cm-lint-marker-error': { background: 'var(--danger)' },
    '.cm-lint-marker-warning': { background: 'var(--attention)' },
    '.cm-lintRange': { background: 'none', textDecoration: 'underline wavy var(--danger)' },
    '.cm-lintRange-warning': { textDecorationColor: 'var(--attention)' },
    '.cm-tooltip': { border: 'var(--border)', background: 'var(--surface)', maxWidth: '36rem' },
    '.cm-tooltip-autocomplete ul li[aria-selected]': {
      background: 'var(--accent-tint)',
      color: 'var(--text)',
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.string, color: 'var(--good)' },
      { tag: tags.labelName, color: 'var(--attention)' },
      { tag: tags.comment, color: 'var(--text-subtle)', fontStyle: 'italic' },
    ]),
  ),
];
