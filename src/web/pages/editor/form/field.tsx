import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { onDemand } from '../../../lib/on-demand.tsx';
import { useText } from '../../../lib/text.ts';
import { useStore, useValueAt } from '../store.ts';
import { BooleanField, ChoiceField, ChoicesField } from './choice-fields.tsx';
import { EitherField } from './either-field.tsx';
import { type FieldProps, Group, IconButton } from './frame.tsx';
import { ListField } from './list-field.tsx';
import { ObjectField } from './object-field.tsx';
import { RecordField } from './record-field.tsx';
import { ANY, fits, type Shape } from './shape.ts';
import { TextField } from './text-field.tsx';
import { WordsField } from './words-field.tsx';

const StepList = onDemand(async () => (await import('../steps/step-list.tsx')).StepList);

/** The form for any part of a definition, chosen by its shape. */
export function Field({ shape, ...props }: FieldProps): ReactNode {
  if (!useValueAt(props.path, (value) => fits(shape, value))) return <StrayField {...props} />;
  switch (shape.kind) {
    case 'text':
    case 'number':
    case 'scalar':
      return <TextField {...props} shape={shape} />;
    case 'boolean':
      return <BooleanField {...props} shape={shape} />;
    case 'choice':
      return <ChoiceField {...props} shape={shape} />;
    case 'either':
      return <EitherField {...props} shape={shape} />;
    case 'object':
      return <ObjectField {...props} shape={shape} />;
    case 'record':
      return <RecordField {...props} shape={shape} />;
    case 'list':
      if (shape.item.kind === 'choice')
        return <ChoicesField {...props} shape={shape} values={shape.item.values} />;
      return isWord(shape.item) ? (
        <WordsField {...props} shape={shape} />
      ) : (
        <ListField {...props} shape={shape} />
      );
    case 'steps':
      return (
        <Group {...props}>
          <StepList path={props.path} types={shape.types} />
        </Group>
      );
  }
}

/** A value that the schema has no place for. It is kept, and can be read, mended or removed. */
export function StrayField({ path, label, lead, actions }: Omit<FieldProps, 'shape'>): ReactNode {
  const [t, store] = [useText(), useStore()];
  const remove = (
    <IconButton
      icon={X}
      label={t('editorPage.remove', { name: label })}
      onClick={() => store.edit((model) => model.set(path, undefined))}
    />
  );
  return (
    <EitherField {...{ path, label, lead }} shape={ANY} actions={lead === undefined ? remove : actions} />
  );
}

/** A template or an expression may hold commas, so it is no word. */
function isWord(item: Shape): boolean {
  return item.kind === 'text' ? item.syntax === 'plain' : item.kind === 'number' || item.kind === 'scalar';
}
