import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isComposing } from '../../../lib/keys.ts';
import { useText } from '../../../lib/text.ts';
import { useStore, useValue } from '../store.ts';
import { type FieldProps, Frame } from './frame.tsx';
import { isWide } from './presentation.ts';
import { plainText, scalarFrom } from './typed.ts';
import styles from './words.module.css';

const COMMA = /[,、，]/;

/** A list of short values, such as tags. Enter, a comma or leaving the box adds what was typed. */
export function WordsField(props: FieldProps<'list'>): ReactNode {
  const { path, shape, field } = props;
  const [t, store] = [useText(), useStore()];
  const [value] = useValue(path);
  const [typed, setTyped] = useState('');
  const words = Array.isArray(value) ? value.map(plainText) : [];

  function add(parts: string[], rest = ''): void {
    setTyped(rest);
    const added = [...new Set(parts.map((part) => part.trim()))].filter(
      (word) => word && !words.includes(word),
    );
    for (const [index, word] of added.entries()) {
      store.edit((model) =>
        model.insert(path, words.length + index, shape.item.kind === 'text' ? word : scalarFrom(word)),
      );
    }
  }

  function addBeforeComma(text: string): void {
    const parts = text.split(COMMA);
    add(parts.slice(0, -1), parts.at(-1));
  }

  function remove(index: number): void {
    store.edit((model) =>
      words.length === 1 && field ? model.set(path, undefined) : model.take(path, index),
    );
  }

  return (
    <Frame {...props} layout={isWide(String(path.at(-1)), shape) ? 'wide' : 'narrow'}>
      {(control) => (
        <div className={styles.words}>
          {[...words.entries()].map(([index, word]) => (
            <span key={`${index} ${word}`}>
              {word}
              <button
                type="button"
                aria-label={t('editorPage.remove', { name: word })}
                onClick={() => {
                  remove(index);
                  document.getElementById(control.id)?.focus();
                }}
              >
                <X size={12} />
              </button>
            </span>
          ))}
          <input
            {...control}
            value={typed}
            enterKeyHint="enter"
            placeholder={
              words.length > 0
                ? undefined
                : [field?.fallback ?? []].flat().join(', ') || t('editorPage.wordsHint')
            }
            onChange={({ target, nativeEvent }) =>
              (nativeEvent instanceof InputEvent && nativeEvent.isComposing ? setTyped : addBeforeComma)(
                target.value,
              )
            }
            onCompositionEnd={({ currentTarget }) => addBeforeComma(currentTarget.value)}
            onBlur={() => add(typed.split(COMMA))}
            onKeyDown={(event) => {
              if (isComposing(event)) return;
              if (event.key === 'Enter') add(typed.split(COMMA));
              if (event.key === 'Backspace' && !event.repeat && typed === '' && words.length > 0)
                remove(words.length - 1);
            }}
          />
        </div>
      )}
    </Frame>
  );
}
