import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { Button } from '../../kit/button.tsx';
import { ErrorNotice } from '../../kit/notice.tsx';
import { isComposing } from '../../lib/keys.ts';
import { useText } from '../../lib/text.ts';
import styles from './composer.module.css';
import { type Hint, useHints } from './hints.ts';
import { useRecall } from './recall.ts';
import { useSend } from './use-send.ts';

interface Props {
  label: string;
  placeholder: string;
  /** The id of the first message of the thread that it writes into. */
  thread?: string;
  onSent?(): void;
}

export function Composer({ label, placeholder, thread, onSent }: Props): ReactNode {
  const t = useText();
  const listId = useId();
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState('');
  const [isHinting, setHinting] = useState(false);
  const [active, setActive] = useState(-1);
  const hints = useHints(isHinting ? typed : '');
  const recall = useRecall();
  const send = useSend();
  useEffect(() => input.current?.focus(), []);

  function write(words: string, withHints: boolean): void {
    setTyped(words);
    setHinting(withHints);
    setActive(-1);
  }

  const take = (hint: Hint): void => write(`${hint.words} `, true);

  function submit(): void {
    const text = typed.trim();
    if (!text || send.isPending) return;
    recall.remember(text);
    write('', false);
    send.mutate(
      { text, message: thread },
      { onSuccess: onSent, onError: () => setTyped((since) => since || text) },
    );
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const { key, shiftKey } = event;
    const chosen = key === 'Tab' && !shiftKey ? hints[Math.max(active, 0)] : key === 'Enter' && hints[active];
    const isUp = key === 'ArrowUp';
    if (chosen) take(chosen);
    else if (key === 'Escape') write(typed, false);
    else if (!isUp && key !== 'ArrowDown') return;
    else if (hints.length === 0) write(recall.step(isUp ? 1 : -1, typed), false);
    else setActive((isUp ? Math.max(active, 0) + hints.length - 1 : active + 1) % hints.length);
    event.preventDefault();
  }

  return (
    <form
      className={styles.composer}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div id={listId} role="listbox" aria-label={t('console.hints')} hidden={hints.length === 0}>
        {hints.map((hint, index) => (
          <div
            key={hint.words}
            id={`${listId}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => {
              // The input keeps the focus.
              event.preventDefault();
              take(hint);
            }}
          >
            <strong>{hint.words}</strong> <span>{hint.about}</span>
          </div>
        ))}
      </div>
      <ErrorNotice error={send.error} />
      <input
        ref={input}
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={listId}
        aria-expanded={hints.length > 0}
        aria-activedescendant={hints[active] && `${listId}-${active}`}
        placeholder={placeholder}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        enterKeyHint="send"
        value={typed}
        onChange={(event) => write(event.target.value, true)}
        onBlur={() => setHinting(false)}
        onKeyDown={onKeyDown}
      />
      <Button type="submit" look={thread ? undefined : 'primary'} busy={send.isPending}>
        {t('console.send')}
      </Button>
    </form>
  );
}
