import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from '@dnd-kit/core';
import { SortableContext, verticalListSortingStrategy } from '@dnd-kit/sortable';
import { Plus } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { JsonObject } from '../../../../core/json.ts';
import { formatPath } from '../../../../core/refusal.ts';
import { salvageDefinition } from '../../../../definition/salvage.ts';
import { placedSteps } from '../../../../definition/tree.ts';
import { Menu, MenuItem } from '../../../kit/menu.tsx';
import { useText } from '../../../lib/text.ts';
import type { Path } from '../document/path.ts';
import { withoutEmpty } from '../form/object-field.tsx';
import { useFieldTexts } from '../form/presentation.ts';
import { useRows } from '../form/rows.tsx';
import type { ObjectShape } from '../form/shape.ts';
import { unusedName } from '../form/typed.ts';
import { useStore } from '../store.ts';
import { StepCard } from './step-card.tsx';
import styles from './steps.module.css';

interface Props {
  path: Path;
  /** Those that are allowed in this list. */
  types: ReadonlyMap<string, ObjectShape>;
}

const AFTER_A_NUDGE = { activationConstraint: { distance: 4 } };
/** The library's announcements are English only; the list makes its own. */
const quiet = (): undefined => undefined;
const SILENT = {
  announcements: { onDragStart: quiet, onDragOver: quiet, onDragEnd: quiet, onDragCancel: quiet },
  screenReaderInstructions: { draggable: '' },
};

export function StepList({ path, types }: Props): ReactNode {
  const [t, textsOf, store, rows] = [useText(), useFieldTexts(), useStore(), useRows(path)];
  const sensors = useSensors(useSensor(PointerSensor, AFTER_A_NUDGE));
  const [news, setNews] = useState('');
  const { ids } = rows;

  function move(from: number, to: number): void {
    if (to < 0 || to >= ids.length) return;
    rows.move(from, to);
    setNews(t('editorPage.moved', { position: to + 1, total: ids.length }));
  }

  function add(type: string, shape: ObjectShape): void {
    const taken = placedSteps(salvageDefinition(store.value())).map(({ step }) => step.name);
    rows.add({ name: unusedName(type, taken), type, ...spelledOut(shape) });
    store.seek(formatPath([...path, ids.length, 'name']));
  }

  return (
    <div className={styles.list}>
      <DndContext
        sensors={sensors}
        accessibility={SILENT}
        collisionDetection={closestCenter}
        onDragEnd={({ active, over }) =>
          over && move(ids.indexOf(Number(active.id)), ids.indexOf(Number(over.id)))
        }
      >
        <SortableContext items={ids} strategy={verticalListSortingStrategy}>
          {ids.map((id, index) => (
            <Fragment key={id}>
              {rows.undoAt(index)}
              <StepCard
                id={id}
                path={[...path, index]}
                allowed={[...types.keys()]}
                onMove={(by) => move(index, index + by)}
                onDelete={(name) => rows.remove(index, name)}
              />
            </Fragment>
          ))}
        </SortableContext>
      </DndContext>
      {rows.undoAt(ids.length)}
      <div className={styles.add}>
        <Menu
          label={
            <>
              <Plus size={14} />
              {t('editorPage.addStep')}
            </>
          }
        >
          {[...types].map(([type, shape]) => (
            <MenuItem key={type} onClick={() => add(type, shape)}>
              <span>
                {textsOf(type, 'type').label} <small>{textsOf(type, 'type').help}</small>
              </span>
            </MenuItem>
          ))}
        </Menu>
      </div>
      <p aria-live="polite" className="visually-hidden">
        {news}
      </p>
    </div>
  );
}

/** A default that is a group of fields, as the approvers are, is written out so that it shows. */
function spelledOut({ fields }: ObjectShape): JsonObject {
  const groups = Object.entries(fields).filter(
    ([, { shape, fallback }]) => shape.kind === 'object' && fallback,
  );
  return Object.fromEntries(groups.map(([name, { fallback }]) => [name, withoutEmpty(fallback)]));
}
