import { type ComponentProps, type ReactNode, useId } from 'react';
import { useText } from '../lib/text.ts';
import { Button } from './button.tsx';
import styles from './kit.module.css';

interface Props {
  title: string;
  /** Shown beside the title. */
  actions?: ReactNode;
  /** For a question or a short form. */
  narrow?: boolean;
  /** Its content has a way out, so the title needs none. */
  hideClose?: boolean;
  children: ReactNode;
  onClose(): void;
}

const open = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

/** Open for as long as it is rendered. The browser holds the focus inside, and gives it back on closing. */
export function Dialog({ title, actions, narrow, hideClose, children, onClose }: Props): ReactNode {
  const t = useText();
  const titleId = useId();
  return (
    <dialog
      ref={open}
      className={styles.dialog}
      data-narrow={narrow}
      aria-labelledby={titleId}
      onClose={onClose}
    >
      <div className={styles.dialogHead}>
        <h2 id={titleId}>{title}</h2>
        {actions}
        {!hideClose && <CloseButton>{t('web.close')}</CloseButton>}
      </div>
      {children}
    </dialog>
  );
}

export function CloseButton(props: ComponentProps<typeof Button>): ReactNode {
  return <Button {...props} onClick={(event) => event.currentTarget.closest('dialog')?.close()} />;
}
