import { Link2, type LucideIcon, Plus } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { formatPath } from '../../../../core/refusal.ts';
import { Button } from '../../../kit/button.tsx';
import type { ControlProps } from '../../../kit/field.tsx';
import { useText } from '../../../lib/text.ts';
import { type Claim, Findings, useFindings, useSoughtFocus } from '../checking/findings.tsx';
import { isWithin, type Path } from '../document/path.ts';
import { useEditor } from '../store.ts';
import styles from './form.module.css';
import type { FieldShape, Shape } from './shape.ts';

export interface FieldProps<Kind extends Shape['kind'] = Shape['kind']> {
  path: Path;
  shape: Extract<Shape, { kind: Kind }>;
  label: string;
  help?: ReactNode;
  /** Of a field that the schema names, which is left out once it is emptied. */
  field?: FieldShape;
  /** Shown in place of the label, as an entry's name is. */
  lead?: ReactNode;
  /** Buttons that act on the whole value. */
  actions?: ReactNode;
}

interface Props extends Omit<FieldProps, 'shape'> {
  layout?: 'narrow' | 'wide' | 'toggle';
  /** Whether the places under its path have frames of their own. */
  isShallow?: boolean;
  children(control: ControlProps): ReactNode;
}

/** One control, with its label, its help and whatever is wrong at or under its path. */
export function Frame({
  path,
  label,
  help,
  lead,
  actions,
  layout = 'narrow',
  isShallow,
  children,
}: Props): ReactNode {
  const [id, place] = [useId(), formatPath(path)];
  const claims: Claim = (other) => (isShallow ? other === place : isWithin(other, place));
  const findings = useFindings(claims);
  const isInvalid = findings.some(({ isWarning }) => !isWarning);
  const isRow = lead !== undefined;
  return (
    <div className={styles.frame} data-layout={isRow ? 'row' : layout}>
      {lead}
      <label htmlFor={id} className={isRow ? 'visually-hidden' : undefined}>
        {label}
      </label>
      <div ref={useSoughtFocus<HTMLDivElement>(claims)} className={styles.control}>
        {children({ id, 'aria-describedby': `${id}notes`, 'aria-invalid': isInvalid })}
        {actions}
      </div>
      <div id={`${id}notes`} className={styles.notes}>
        <Findings findings={findings} />
        <Repeated path={path} />
        {help && <p>{help}</p>}
      </div>
    </div>
  );
}

interface GroupProps extends Omit<FieldProps, 'shape'> {
  /** The parts that have frames of their own; findings at any other place under its path show here. Left out, all have. */
  framed?: readonly string[];
  children?: ReactNode;
}

/** Several controls under one label. */
export function Group({ path, label, help, lead, actions, framed, children }: GroupProps): ReactNode {
  const place = formatPath(path);
  const claims: Claim = (other) =>
    framed
      ? isWithin(other, place) && !framed.some((part) => isWithin(other, formatPath([...path, part])))
      : other === place;
  return (
    <fieldset
      ref={useSoughtFocus<HTMLFieldSetElement>(claims)}
      aria-label={label}
      className={styles.group}
      data-entry={lead !== undefined}
    >
      <div className={styles.groupHead}>
        {lead || (
          <div>
            <span>{label}</span>
            <p className={styles.notes}>{help}</p>
          </div>
        )}
        <div className={styles.control}>{actions}</div>
      </div>
      <div className={styles.notes}>
        <Findings findings={useFindings(claims)} />
        <Repeated path={path} />
      </div>
      {children}
    </fieldset>
  );
}

/** A group that entries can be added to. */
export function GrowingGroup({ onAdd, ...props }: GroupProps & { onAdd(): void }): ReactNode {
  const t = useText();
  const actions = (
    <>
      {props.actions}
      <Button aria-label={t('editorPage.addTo', { name: props.label })} onClick={onAdd}>
        <Plus size={14} />
        {t('editorPage.add')}
      </Button>
    </>
  );
  return <Group {...props} actions={actions} />;
}

export function Repeated({ path }: { path: Path }): ReactNode {
  const t = useText();
  return (
    useEditor((store) => store.model()?.isRepeated(path)) && (
      <p>
        <Link2 size={12} /> {t('editorPage.repeated')}
      </p>
    )
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ComponentProps<typeof Button> & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Button look="quiet" aria-label={label} title={label} {...rest}>
      <Icon size={16} />
    </Button>
  );
}
