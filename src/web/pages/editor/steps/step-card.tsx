import { useSortable } from '@dnd-kit/sortable';
import { ChevronRight, GripVertical, Trash2 } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { isJsonObject, type Json } from '../../../../core/json.ts';
import { formatPath } from '../../../../core/refusal.ts';
import { STEP_SCHEMAS } from '../../../../definition/schema/steps.ts';
import { valueAt } from '../../../../definition/value-at.ts';
import { Badge } from '../../../kit/badge.tsx';
import { useText } from '../../../lib/text.ts';
import {
  type Claim,
  Counts,
  Findings,
  useFindings,
  useSoughtFocus,
  useUnfolded,
} from '../checking/findings.tsx';
import { isWithin, type Path } from '../document/path.ts';
import { Field } from '../form/field.tsx';
import form from '../form/form.module.css';
import { IconButton, Repeated } from '../form/frame.tsx';
import { UnknownFields } from '../form/object-field.tsx';
import { PartedFields } from '../form/parted-fields.tsx';
import { useFieldTexts } from '../form/presentation.ts';
import { objectShape } from '../form/shape.ts';
import { plainText } from '../form/typed.ts';
import { useValueAt } from '../store.ts';
import styles from './steps.module.css';

interface Props {
  id: number;
  path: Path;
  allowed: string[];
  onMove(by: number): void;
  onDelete(name: string): void;
}

/** The first of these that a step has says what it does, on a folded card. */
const GIST = [
  'description',
  'run',
  'action',
  'url',
  'message',
  'runbook',
  'duration',
  'that',
  'until',
  'items',
  'language',
];

export function StepCard({ id, path, allowed, onMove, onDelete }: Props): ReactNode {
  const [t, textsOf, place] = [useText(), useFieldTexts(), formatPath(path)];
  const { setNodeRef, listeners, transform, transition, isDragging } = useSortable({ id });
  const name = useValueAt([...path, 'name'], plainText) || t('editorPage.unnamed');
  const type = useValueAt([...path, 'type'], plainText);
  const gist = useValueAt(path, gistOf);
  const claims: Claim = (other) => isWithin(other, place);
  const [isOpen, setOpen] = useUnfolded(claims, false);
  const schema = STEP_SCHEMAS.get(type);

  function moveByArrow(event: KeyboardEvent): void {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    onMove(by);
  }

  return (
    <fieldset
      ref={setNodeRef}
      aria-label={name}
      className={styles.card}
      data-dragged={isDragging}
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined, transition }}
    >
      <div className={styles.head}>
        <IconButton
          {...listeners}
          icon={GripVertical}
          label={t('editorPage.reorder', { name })}
          className={styles.grip}
          onKeyDown={moveByArrow}
        />
        <button
          type="button"
          className={styles.title}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight size={14} />
          <strong>{name}</strong> <Badge>{schema ? textsOf(type, 'type').label : type || '?'}</Badge>
          <small>{!isOpen && gist}</small>
          <Counts claims={claims} />
        </button>
        <IconButton icon={Trash2} label={t('editorPage.delete', { name })} onClick={() => onDelete(name)} />
      </div>
      {isOpen && (
        <Body path={path}>
          {!allowed.includes(type) && (
            <Field
              path={[...path, 'type']}
              shape={{ kind: 'choice', values: allowed }}
              label={t('editorPage.stepType')}
            />
          )}
          {schema && (
            <PartedFields key={type} path={path} owner={type} except="type" shape={objectShape(schema)} />
          )}
          <UnknownFields path={path} known={schema ? Object.keys(schema.shape) : ['type']} />
        </Body>
      )}
    </fieldset>
  );
}

function Body({ path, children }: { path: Path; children: ReactNode }): ReactNode {
  const place = formatPath(path);
  const claims: Claim = (other) => other === place;
  return (
    <div ref={useSoughtFocus<HTMLDivElement>(claims)} className={styles.body}>
      <div className={form.notes}>
        <Findings findings={useFindings(claims)} />
        <Repeated path={path} />
      </div>
      <div className={form.fields}>{children}</div>
    </div>
  );
}

function gistOf(step: Json | undefined): string {
  const at = (...path: Path): Json | undefined => valueAt(step, path);
  const variables = at('vars');
  const gist =
    GIST.map((name) => at(name)).find(Boolean) ??
    (isJsonObject(variables) ? Object.keys(variables).join(', ') : at('cases', 0, 'when'));
  return plainText(gist).slice(0, 200);
}
