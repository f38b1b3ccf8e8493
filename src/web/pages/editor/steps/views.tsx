import { type ReactNode, useMemo } from 'react';
import { formatPath } from '../../../../core/refusal.ts';
import { salvageDefinition } from '../../../../definition/salvage.ts';
import { placesByName } from '../../../../definition/tree.ts';
import { Flow } from '../../../common/flow/index.tsx';
import { ObjectFields } from '../form/object-field.tsx';
import { useEditor } from '../store.ts';
import { DEFINITION, STEP_LISTS } from '../tabs.ts';
import styles from './steps.module.css';

export function Cards(): ReactNode {
  return (
    <div className={styles.lists}>
      <ObjectFields path={[]} shape={DEFINITION} owner="runbook" names={STEP_LISTS} />
    </div>
  );
}

/** It draws as much as makes sense of a definition that still has problems. */
export function Diagram({ onSelect }: { onSelect(place: string): void }): ReactNode {
  const value = useEditor((store) => store.value());
  const definition = useMemo(() => salvageDefinition(value), [value]);
  function select(name: string): void {
    const placed = placesByName(definition).get(name);
    if (placed) onSelect(formatPath(placed.path));
  }
  return <Flow definition={definition} onSelect={select} />;
}
