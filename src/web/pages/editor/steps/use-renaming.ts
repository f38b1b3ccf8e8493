import { useRef } from 'react';
import { toast } from '../../../kit/toast.tsx';
import { useText } from '../../../lib/text.ts';
import type { Path } from '../document/path.ts';
import { followRename } from '../document/rename.ts';
import { plainText } from '../form/typed.ts';
import { useStore, useValueAt } from '../store.ts';

/** Gives what to call once a step's name is typed whole. Half of it may be another step's name. */
export function useStepRenaming(namePath: Path): () => void {
  const [t, store, name] = [useText(), useStore(), useValueAt(namePath, plainText)];
  // It outlasts a name that can't be used, so that mending that one still brings the references along.
  const referredToAs = useRef(name);
  return () => {
    if (name === referredToAs.current) return;
    const count = store.edit((model) => followRename(model, namePath.slice(0, -1), referredToAs.current));
    if (count === undefined) return;
    referredToAs.current = name;
    if (count > 0) toast(t('editorPage.renamed', { count, name }));
  };
}
