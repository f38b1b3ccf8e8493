import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '../../../kit/button.tsx';
import { CloseButton, Dialog } from '../../../kit/dialog.tsx';
import { Row, Stack } from '../../../kit/layout.tsx';
import { ErrorNotice, Notice } from '../../../kit/notice.tsx';
import { toast } from '../../../kit/toast.tsx';
import { ApiError, type FieldError } from '../../../lib/api.ts';
import { useText } from '../../../lib/text.ts';
import styles from '../settings.module.css';
import { Copyable } from './copyable.tsx';

export interface Bound<Value> {
  value: Value;
  error?: string;
  onChange(value: Value): void;
}

export interface Form<Values> {
  values: Values;
  /** Spread on a control. A field has the name by which the API reports its problems. */
  field<Name extends keyof Values & string>(name: Name): Bound<Values[Name]>;
  problems: readonly FieldError[];
}

/** What a reply may hold that the person has to see before the dialog closes. */
interface Saved {
  token?: string;
  warnings?: FieldError[];
}

interface Props<Values> {
  title: string;
  action?: string;
  initial: Values;
  save(values: Values): Promise<Saved | undefined>;
  onClose(): void;
  children(form: Form<Values>): ReactNode;
}

const fieldOf = ({ path }: FieldError): string => path.split(/[.[]/)[0] ?? '';

export function FormDialog<Values extends object>(props: Props<Values>): ReactNode {
  const { title, action, initial, save, onClose, children } = props;
  const t = useText();
  const element = useRef<HTMLFormElement>(null);
  const [values, setValues] = useState(initial);
  // A token in the reply must not outlive the dialog.
  const { mutate, isPending, error, data, variables } = useMutation({ mutationFn: save, gcTime: 0 });
  const reported = error instanceof ApiError ? error.errors : [];
  const hasField = (problem: FieldError): boolean => Object.hasOwn(values, fieldOf(problem));
  const unplaced = reported.filter((problem) => !hasField(problem));
  const sent = new Map(Object.entries(variables ?? {}));
  // A problem goes once its field is changed.
  const problems = Object.entries(values).flatMap(([name, value]) =>
    value === sent.get(name) ? reported.filter((problem) => fieldOf(problem) === name) : [],
  );

  useEffect(() => element.current?.querySelector<HTMLElement>('input, select')?.focus(), []);
  useEffect(() => {
    if (error) element.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }, [error]);

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const dialog = event.currentTarget.closest('dialog');
    if (isPending) return;
    mutate(values, {
      onSuccess(saved) {
        if (hasNews(saved)) return;
        dialog?.close();
        toast(t('settingsPage.saved'));
      },
    });
  }

  const field: Form<Values>['field'] = (name) => ({
    value: values[name],
    error: problems.flatMap((problem) => (fieldOf(problem) === name ? problem.message : [])).join(' '),
    onChange: (value) => setValues((before) => ({ ...before, [name]: value })),
  });

  return (
    <Dialog narrow title={title} onClose={onClose}>
      {hasNews(data) ? (
        <News saved={data} />
      ) : (
        <form ref={element} className={styles.form} noValidate autoComplete="off" onSubmit={submit}>
          <Stack>{children({ values, field, problems })}</Stack>
          <div className={styles.foot}>
            {reported.length === 0 && <ErrorNotice error={error} />}
            {unplaced.map(({ path, message }) => (
              <Notice key={path + message} tone="danger">
                {message}
              </Notice>
            ))}
            <Row end>
              <Button type="submit" look="primary" busy={isPending}>
                {action ?? t('settingsPage.save')}
              </Button>
            </Row>
          </div>
        </form>
      )}
    </Dialog>
  );
}

function hasNews(saved: Saved | undefined): saved is Saved {
  return Boolean(saved?.token ?? saved?.warnings?.length);
}

const focusButton = (within: HTMLElement | null): void => within?.querySelector('button')?.focus();

function News({ saved: { token, warnings = [] } }: { saved: Saved }): ReactNode {
  const t = useText();
  return (
    <div ref={focusButton}>
      <Stack>
        {token && (
          <Copyable label={t('settingsPage.token')} hint={t('settingsPage.shownOnce')} value={token} />
        )}
        {warnings.length > 0 && <p>{t('settingsPage.savedWithWarnings')}</p>}
        {warnings.map(({ path, message }) => (
          <Notice key={path + message} tone="attention">
            {message}
          </Notice>
        ))}
        <Row end>
          <CloseButton look="primary">{t('settingsPage.done')}</CloseButton>
        </Row>
      </Stack>
    </div>
  );
}
