import { autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '../../../kit/button.tsx';
import { styleNonce } from '../../../lib/nonce.ts';
import { useText } from '../../../lib/text.ts';
import { completeName } from '../checking/completions.ts';
import type { Finding } from '../checking/examine.ts';
import { Findings } from '../checking/findings.tsx';
import { type EditorStore, useEditor, useStore } from '../store.ts';
import { LOOK } from './look.ts';
import styles from './yaml.module.css';

export function YamlView({ isLocked }: { isLocked: boolean }): ReactNode {
  const [t, store, holder] = [useText(), useStore(), useRef<HTMLDivElement>(null)];
  const [view, setView] = useState<EditorView>();
  const findings = useEditor(() => store.state().findings);

  useEffect(() => {
    const created = new EditorView({
      parent: holder.current ?? undefined,
      doc: store.text(),
      extensions: [
        EditorView.cspNonce.of(styleNonce),
        EditorView.contentAttributes.of({ 'aria-label': 'YAML', tabindex: '0' }),
        EditorState.readOnly.of(isLocked),
        EditorView.lineWrapping,
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && store.type(state.doc.toString()),
        ),
        autocompletion({
          override: [names(store)],
          icons: false,
          activateOnCompletion: ({ label }) => label.endsWith('.'),
        }),
        // Tab is left to move the focus.
        keymap.of([...defaultKeymap, ...historyKeymap]),
        [lintGutter(), lineNumbers(), history(), yaml(), LOOK],
      ],
    });
    setView(created);
    return () => created.destroy();
  }, [store, holder, isLocked]);

  useEffect(() => {
    view?.dispatch(
      setDiagnostics(
        view.state,
        findings.map((finding) => diagnosticOf(finding, view.state.doc)),
      ),
    );
  }, [view, findings]);

  function goTo(finding: Finding): void {
    view?.dispatch({
      selection: { anchor: diagnosticOf(finding, view.state.doc).from },
      scrollIntoView: true,
    });
    view?.focus();
  }

  return (
    <div className={styles.yaml}>
      <div ref={holder} />
      <ul>
        {findings.map((finding) => (
          <li key={`${finding.line} ${finding.path} ${finding.message}`}>
            <Button look="quiet" onClick={() => goTo(finding)}>
              {t('web.line', { line: finding.line ?? 1 })}
            </Button>
            <Findings findings={[finding]} />
          </li>
        ))}
      </ul>
    </div>
  );
}

function diagnosticOf({ line = 1, column = 1, message, isWarning }: Finding, text: Text): Diagnostic {
  const { from, to } = text.line(Math.min(line, text.lines));
  return { from: Math.min(from + column - 1, to), to, message, severity: isWarning ? 'warning' : 'error' };
}

/** Only after a dot, as a bare word in YAML is seldom an expression's. */
function names(store: EditorStore): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/\w+\.[\w.]*/);
    const completion = word && completeName(word.text, store.state().outline);
    if (!completion) return null;
    const options = completion.options.map(({ value, detail }) => ({
      label: value,
      displayLabel: value.replace(/\.$/, ''),
      detail,
    }));
    return { from: word.from + completion.from, options };
  };
}
