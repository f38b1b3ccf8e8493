import { useMutation } from '@tanstack/react-query';
import type { FormEvent, ReactNode } from 'react';
import { useText } from '../lib/text.ts';
import { Button } from './button.tsx';
import { CloseButton, Dialog } from './dialog.tsx';
import { Row, Stack } from './layout.tsx';
import { ErrorNotice } from './notice.tsx';

interface Props {
  title: string;
  /** The words on the button, which say what it does. */
  action: string;
  danger?: boolean;
  /** The consequences, or the fields of a short form. */
  children: ReactNode;
  /** The dialog closes when this succeeds. If it fails, the dialog says why and keeps what was typed. */
  onConfirm(): Promise<unknown>;
  onClose(): void;
}

export function ConfirmDialog({ title, action, danger, children, onConfirm, onClose }: Props): ReactNode {
  const t = useText();
  const { mutate, isPending, error } = useMutation({ mutationFn: onConfirm });
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    event.stopPropagation();
    const dialog = event.currentTarget.closest('dialog');
    if (!isPending) mutate(undefined, { onSuccess: () => dialog?.close() });
  }
  return (
    <Dialog narrow hideClose title={title} onClose={onClose}>
      <form onSubmit={submit}>
        <Stack>
          {children}
          <ErrorNotice error={error} />
          <Row end>
            <CloseButton>{t('web.goBack')}</CloseButton>
            <Button type="submit" look={danger ? 'danger' : 'primary'} busy={isPending}>
              {action}
            </Button>
          </Row>
        </Stack>
      </form>
    </Dialog>
  );
}
