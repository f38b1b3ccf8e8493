import { type ReactNode, useMemo } from 'react';
import { formatPath } from '../../../../core/refusal.ts';
import { salvageDefinition } from '../../../../definition/salvage.ts';
import type { Definition } from '../../../../definition/schema/definition.ts';
import { placesByName } from '../../../../definition/tree.ts';
import { Flow } from '../../../common/flow/index.tsx';
import { WrittenSteps } from '../../../common/steps/index.tsx';
import { Findings, useFindings } from '../checking/findings.tsx';
import editor from '../editor.module.css';
import { ObjectFields } from '../form/object-field.tsx';
import { useEditor } from '../store.ts';
import { DEFINITION, STEP_LISTS, tabOf } from '../tabs.ts';
import styles from './steps.module.css';

export function Cards(): ReactNode {
  return (
    <div className={styles.lists}>
      <ObjectFields path={[]} shape={DEFINITION} owner="runbook" names={STEP_LISTS} />
    </div>
  );
}

export function LockedCards(): ReactNode {
  return (
    <div className={`${editor.panel} ${styles.locked}`}>
      <Findings findings={useFindings((place) => tabOf(place) === 'steps')} />
      <WrittenSteps definition={useSalvaged()} />
    </div>
  );
}

export function Diagram({ onSelect }: { onSelect?(place: string): void }): ReactNode {
  const definition = useSalvaged();
  function select(name: string): void {
    const placed = placesByName(definition).get(name);
    if (placed) onSelect?.(formatPath(placed.path));
  }
  return <Flow definition={definition} onSelect={onSelect && select} />;
}

/** As much as makes sense of a definition that still has problems. */
function useSalvaged(): Definition {
  const value = useEditor((store) => store.value());
  return useMemo(() => salvageDefinition(value), [value]);
}
