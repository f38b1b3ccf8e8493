import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, type ToggleEvent, useId } from 'react';
import { Button } from './button.tsx';
import styles from './parts.module.css';

const GAP = 6;

/** A button that opens a small panel. Tab walks through it; Escape or a click outside closes it. */
export function Menu({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <>
      <Button popoverTarget={id}>
        {label}
        <ChevronDown size={14} />
      </Button>
      <div id={id} popover="auto" className={styles.menu} onBeforeToggle={placeByButton}>
        {children}
      </div>
    </>
  );
}

export function MenuItem({ onClick, ...rest }: ComponentProps<typeof Button>): ReactNode {
  return (
    <Button
      {...rest}
      className={styles.menuItem}
      onClick={(event) => {
        event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
        onClick?.(event);
      }}
    />
  );
}

/** It opens towards the middle of the window, where there is room. */
function placeByButton({ currentTarget: panel }: ToggleEvent<HTMLElement>): void {
  const { top, right, bottom, left } = panel.previousElementSibling?.getBoundingClientRect() ?? new DOMRect();
  const opensUp = top > innerHeight * 0.6;
  const opensLeft = left + right > innerWidth;
  Object.assign(panel.style, {
    top: opensUp ? 'auto' : `${bottom + GAP}px`,
    bottom: opensUp ? `${innerHeight - top + GAP}px` : 'auto',
    left: opensLeft ? 'auto' : `${left}px`,
    right: opensLeft ? `${innerWidth - right}px` : 'auto',
    maxHeight: `${(opensUp ? top : innerHeight - bottom) - 2 * GAP}px`,
  });
}
