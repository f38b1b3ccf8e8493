import type { ComponentProps, ReactNode } from 'react';
import { Link } from 'wouter';

interface Props extends ComponentProps<'button'> {
  look?: 'primary' | 'quiet' | 'danger';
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

export function LinkButton({
  to,
  look,
  children,
}: Pick<Props, 'look' | 'children'> & { to: string }): ReactNode {
  return (
    <Link to={to} className="button" data-look={look}>
      {children}
    </Link>
  );
}
