import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from '../../../kit/button.tsx';
import { ConfirmDialog } from '../../../kit/confirm.tsx';
import { Input } from '../../../kit/field.tsx';
import { useText } from '../../../lib/text.ts';

/** For names and addresses, which a phone must not correct. */
export const LITERAL = { autoCapitalize: 'none', autoCorrect: 'off', spellCheck: false } as const;

export function LiteralInput(props: ComponentProps<typeof Input>): ReactNode {
  return <Input {...LITERAL} {...props} />;
}

export function Secret({
  isStored,
  ...props
}: ComponentProps<typeof Input> & { isStored: boolean }): ReactNode {
  const t = useText();
  const placeholder = isStored ? t('settingsPage.unchanged') : undefined;
  return <Input type="password" autoComplete="new-password" placeholder={placeholder} {...props} />;
}

interface OpenerProps {
  label: string;
  /** What it acts on, for those who can't see its row. */
  subject?: string;
  look?: ComponentProps<typeof Button>['look'];
  children(close: () => void): ReactNode;
}

/** A button, and the dialog that it opens. */
export function Opener({ label, subject, look, children }: OpenerProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look={look} aria-label={subject && `${label}: ${subject}`} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}

interface RemoveProps {
  label: string;
  subject: string;
  consequence: string;
  remove(): Promise<unknown>;
}

export function Remove({ label, subject, consequence, remove }: RemoveProps): ReactNode {
  // The button goes with its row, so the focus needs another place.
  const confirm = (): Promise<void> => remove().then(focusMainSoon);
  return (
    <Opener label={label} subject={subject} look="danger">
      {(close) => (
        <ConfirmDialog
          danger
          title={`${label}: ${subject}`}
          action={label}
          onConfirm={confirm}
          onClose={close}
        >
          <p>{consequence}</p>
        </ConfirmDialog>
      )}
    </Opener>
  );
}

function focusMainSoon(): void {
  requestAnimationFrame(() => document.querySelector('main')?.focus({ preventScroll: true }));
}
