import { type ReactNode, useState } from 'react';
import type { Node } from 'yaml';
import type { Json } from '../../../../core/json.ts';
import { formatPath } from '../../../../core/refusal.ts';
import { Button } from '../../../kit/button.tsx';
import { useText } from '../../../lib/text.ts';
import type { Path } from '../document/path.ts';
import { useStore, useValueAt } from '../store.ts';
import styles from './form.module.css';

export interface Rows {
  /** One for each item, which follows it as it moves. */
  ids: number[];
  add(value: Json): void;
  move(from: number, to: number): void;
  remove(index: number, name: string): void;
  /** The offer to undo a deletion, for the gap before this index. */
  undoAt(index: number): ReactNode;
}

interface Deleted {
  node: Node;
  name: string;
  id: number;
  index: number;
}

let lastId = 0;
const newId = (): number => ++lastId;
const focus = (button: HTMLElement | null): void => button?.focus();

/** The items of a list that can be put in order. */
export function useRows(path: Path): Rows {
  const [t, store] = [useText(), useStore()];
  const count = useValueAt(path, (value) => (Array.isArray(value) ? value.length : 0));
  const [ids, setIds] = useState(() => Array.from({ length: count }, newId));
  const [deleted, setDeleted] = useState<Deleted[]>([]);
  if (ids.length !== count) setIds(Array.from({ length: count }, (_, index) => ids[index] ?? newId()));
  const last = deleted.at(-1);

  function undo({ node, id, index }: Deleted): void {
    setIds(ids.toSpliced(index, 0, id));
    setDeleted(deleted.slice(0, -1));
    store.edit((model) => model.insert(path, index, node));
    store.seek(formatPath([...path, index]));
  }

  return {
    ids,
    add: (value) => store.edit((model) => model.insert(path, count, value)),
    move(from, to) {
      if (to < 0 || to >= count || to === from) return;
      setIds(ids.toSpliced(from, 1).toSpliced(to, 0, ...ids.slice(from, from + 1)));
      store.edit((model) => model.move(path, from, to));
    },
    remove(index, name) {
      setIds(ids.toSpliced(index, 1));
      const node = store.edit((model) => model.take(path, index));
      if (node) setDeleted([...deleted, { node, name, index, id: newId() }]);
    },
    undoAt: (index) =>
      last?.index === index && (
        <p key={last.id} role="status" className={styles.undo}>
          {t('editorPage.deleted', { name: last.name })}
          <Button ref={focus} onClick={() => undo(last)}>
            {t('editorPage.undo')}
          </Button>
        </p>
      ),
  };
}
