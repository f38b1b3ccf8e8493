import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatPath } from '../../../../core/refusal.ts';
import { Button } from '../../../kit/button.tsx';
import { useText } from '../../../lib/text.ts';
import { type Claim, Counts, useUnfolded } from '../checking/findings.tsx';
import { isWithin } from '../document/path.ts';
import styles from './form.module.css';
import { type FieldsProps, ObjectFields, useKeys } from './object-field.tsx';
import { type Part, partOf, rankOf, useFieldTexts } from './presentation.ts';

/** The fields of a step or an input: the essentials, and then the rest, folded. */
export function PartedFields({
  except,
  ...props
}: FieldsProps & { owner: string; except?: string }): ReactNode {
  const t = useText();
  // As when it was opened, so that no field jumps away while it is typed in.
  const [given] = useState(useKeys(props.path));
  const namesIn = (part: Part): string[] =>
    Object.entries(props.shape.fields)
      .filter(([name, field]) => name !== except && partOf(name, field, given) === part)
      .toSorted((a, b) => rankOf(...a) - rankOf(...b))
      .map(([name]) => name);
  return (
    <>
      <ObjectFields {...props} names={namesIn('main')} />
      <FoldedFields {...props} names={namesIn('options')} title={t('editorPage.moreOptions')} />
      <FoldedFields {...props} names={namesIn('controls')} title={t('editorPage.controls')} />
    </>
  );
}

/** Fields that are out of the way until they are wanted. Its line says which of them are set. */
export function FoldedFields({
  title,
  ...props
}: FieldsProps & { title: string; owner: string; names: readonly string[] }): ReactNode {
  const { path, owner, names } = props;
  const textsOf = useFieldTexts();
  const places = names.map((name) => formatPath([...path, name]));
  const claims: Claim = (other) => places.some((place) => isWithin(other, place));
  const [isOpen, setOpen] = useUnfolded(claims, false);
  const given = useKeys(path).filter((name) => names.includes(name));
  if (names.length === 0) return null;
  return (
    <div className={styles.fold}>
      <Button look="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight size={14} />
        {title}
        <small>{given.map((name) => textsOf(owner, name).label).join(' · ')}</small>
        <Counts claims={claims} />
      </Button>
      {isOpen && (
        <div className={styles.fields}>
          <ObjectFields {...props} />
        </div>
      )}
    </div>
  );
}
