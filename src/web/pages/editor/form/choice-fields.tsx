import type { ReactNode } from 'react';
import { Row } from '../../../kit/layout.tsx';
import { Checkbox } from '../../../kit/switch.tsx';
import { useText } from '../../../lib/text.ts';
import { useStore, useValue } from '../store.ts';
import { type FieldProps, Frame, Group } from './frame.tsx';
import { plainText } from './typed.ts';

export function ChoiceField(props: FieldProps<'choice'>): ReactNode {
  const [value, setValue] = useValue(props.path);
  const chosen = plainText(value ?? props.field?.fallback);
  return (
    <Frame {...props}>
      {(control) => (
        <select {...control} value={chosen} onChange={({ target }) => setValue(target.value)}>
          {[...new Set([...props.shape.values, chosen])].map((word) => (
            <option key={word}>{word}</option>
          ))}
        </select>
      )}
    </Frame>
  );
}

/** Where leaving it out is a third meaning, it is a list of three. */
export function BooleanField(props: FieldProps<'boolean'>): ReactNode {
  const t = useText();
  const [value, setValue] = useValue(props.path);
  const fallback = props.field?.fallback;
  if (fallback !== undefined) {
    return (
      <Frame {...props} layout="toggle">
        {(control) => (
          <input
            {...control}
            type="checkbox"
            checked={(value ?? fallback) === true}
            onChange={({ target }) => setValue(target.checked === fallback ? undefined : target.checked)}
          />
        )}
      </Frame>
    );
  }
  return (
    <Frame {...props}>
      {(control) => (
        <select
          {...control}
          value={plainText(value)}
          onChange={({ target }) => setValue(target.value ? target.value === 'true' : undefined)}
        >
          <option value="">{t('editorPage.notSet')}</option>
          <option>true</option>
          <option>false</option>
        </select>
      )}
    </Frame>
  );
}

export function ChoicesField({
  values,
  ...props
}: FieldProps<'list'> & { values: readonly string[] }): ReactNode {
  const store = useStore();
  const [value] = useValue(props.path);
  const chosen = Array.isArray(value) ? value.map(plainText) : [];
  const tick = (word: string, isTicked: boolean): unknown =>
    store.edit((model) =>
      isTicked ? model.insert(props.path, chosen.length, word) : model.take(props.path, chosen.indexOf(word)),
    );
  return (
    <Group {...props} help={undefined} framed={[]}>
      <Row>
        {[...new Set([...values, ...chosen])].map((word) => (
          <Checkbox
            key={word}
            label={word}
            checked={chosen.includes(word)}
            onChange={(isTicked) => tick(word, isTicked)}
          />
        ))}
      </Row>
    </Group>
  );
}
