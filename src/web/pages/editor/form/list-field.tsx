import { ArrowUp, X } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { formatPath } from '../../../../core/refusal.ts';
import { useText } from '../../../lib/text.ts';
import { useStore } from '../store.ts';
import { Field } from './field.tsx';
import { type FieldProps, GrowingGroup, IconButton } from './frame.tsx';
import { useRows } from './rows.tsx';
import { blankOf } from './shape.ts';

export function ListField(props: FieldProps<'list'>): ReactNode {
  const { path, shape, label } = props;
  const [t, store, rows] = [useText(), useStore(), useRows(path)];
  function add(): void {
    rows.add(blankOf(shape.item));
    store.seek(formatPath([...path, rows.ids.length]));
  }
  return (
    <GrowingGroup {...props} onAdd={add}>
      {rows.ids.map((id, index) => {
        const name = `${label} #${index + 1}`;
        const actions = (
          <>
            {index > 0 && (
              <IconButton
                icon={ArrowUp}
                label={t('editorPage.moveUp', { name })}
                onClick={() => rows.move(index, index - 1)}
              />
            )}
            <IconButton
              icon={X}
              label={t('editorPage.remove', { name })}
              onClick={() => rows.remove(index, name)}
            />
          </>
        );
        return (
          <Fragment key={id}>
            {rows.undoAt(index)}
            <Field path={[...path, index]} shape={shape.item} label={name} lead={null} actions={actions} />
          </Fragment>
        );
      })}
      {rows.undoAt(rows.ids.length)}
    </GrowingGroup>
  );
}
