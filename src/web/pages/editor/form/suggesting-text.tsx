import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { isComposing } from '../../../lib/keys.ts';
import { useText } from '../../../lib/text.ts';
import type { Completion } from '../checking/completions.ts';
import type { Outline } from '../checking/examine.ts';
import { useEditor } from '../store.ts';
import styles from './suggesting.module.css';

interface Props extends Omit<ComponentProps<'textarea'>, 'value' | 'onChange'> {
  value: string;
  isMultiline?: boolean;
  complete?(before: string, outline: Outline): Completion | undefined;
  onChange(value: string): void;
  /** On leaving it, and on the Enter that ends a single line. */
  onFinish?(): void;
}

const MOST_SHOWN = 50;

/** A text box that grows with its text, and offers words: arrows choose, Enter takes, Escape dismisses. */
export function SuggestingText({
  value,
  isMultiline,
  complete,
  onChange,
  onFinish,
  ...rest
}: Props): ReactNode {
  const [t, listId, box] = [useText(), useId(), useRef<HTMLTextAreaElement>(null)];
  const [offer, setOffer] = useState<{ caret: number; chosen: number }>();
  const outline = useEditor((store) => offer && store.state().outline);
  const completion = offer && outline && complete?.(value.slice(0, offer.caret), outline);
  const options = completion?.options.slice(0, MOST_SHOWN) ?? [];
  const chosen = Math.min(offer?.chosen ?? 0, options.length - 1);
  const offerAt = (caret: number): void => setOffer(complete && { caret, chosen: 0 });

  function take(word: string): void {
    if (!completion) return;
    const caret = completion.from + word.length;
    flushSync(() => {
      onChange(value.slice(0, completion.from) + word + value.slice(completion.to));
      setOffer(word.endsWith('.') ? { caret, chosen: 0 } : undefined);
    });
    box.current?.setSelectionRange(caret, caret);
  }

  function press(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (isComposing(event)) return;
    const { key } = event;
    const [option, step] = [options[chosen], { ArrowDown: 1, ArrowUp: options.length - 1 }[key]];
    if (offer && option && step !== undefined)
      setOffer({ ...offer, chosen: (chosen + step) % options.length });
    else if (option && key === 'Enter') take(option.value);
    else if (key === 'ArrowDown' && !isMultiline && complete && !offer)
      offerAt(event.currentTarget.selectionStart);
    else if (key === 'Enter' && !isMultiline) onFinish?.();
    else {
      if (/^(Escape|Arrow|Home|End|Page)/.test(key)) setOffer(undefined);
      return;
    }
    event.preventDefault();
  }

  return (
    <div className={styles.suggesting}>
      <textarea
        ref={box}
        value={value}
        aria-autocomplete={complete && 'list'}
        aria-controls={options.length > 0 ? listId : undefined}
        aria-activedescendant={options.length > 0 ? listId + chosen : undefined}
        onChange={({ target }) => {
          onChange(target.value);
          offerAt(target.selectionStart);
        }}
        onFocus={() => value === '' && offerAt(0)}
        onClick={({ currentTarget }) => offerAt(currentTarget.selectionStart)}
        onBlur={() => {
          setOffer(undefined);
          onFinish?.();
        }}
        onKeyDown={press}
        {...rest}
      />
      {options.length > 0 && (
        <div id={listId} role="listbox" tabIndex={-1} aria-label={t('editorPage.suggestions')}>
          {options.map((option, index) => (
            <div
              key={option.value}
              id={listId + index}
              ref={index === chosen ? reveal : undefined}
              role="option"
              tabIndex={-1}
              aria-selected={index === chosen}
              onMouseDown={(event) => {
                event.preventDefault();
                take(option.value);
              }}
            >
              {option.value.replace(/\.$/, '')} <small>{option.detail}</small>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

function reveal(option: HTMLElement | null): void {
  option?.scrollIntoView({ block: 'nearest' });
}
