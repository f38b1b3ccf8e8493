import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  look?: 'primary' | 'quiet';
  /** Ignores presses. Unlike `disabled`, it keeps the keyboard's focus. */
  busy?: boolean;
}

export function Button({ look, busy, onClick, ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      data-look={look}
      aria-disabled={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    />
  );
}
