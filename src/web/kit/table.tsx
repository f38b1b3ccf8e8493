import { ArrowDown, ArrowUp, ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './table.module.css';

export interface Column<Row> {
  key: string;
  header: string;
  cell(row: Row): ReactNode;
  /** Takes the spare width, and heads the row on a phone. */
  main?: boolean;
  /** On a phone it needs no header beside it. */
  bare?: boolean;
  sortable?: boolean;
}

export interface Sort {
  key: string;
  descending: boolean;
}

interface Props<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey(row: Row): string | number;
  sort?: Sort;
  onSort?(sort: Sort): void;
  /** A click anywhere on a row. For the keyboard, a cell must hold a link to the same place. */
  onOpen?(row: Row): void;
}

/** On a phone, each row becomes a card whose cells carry their headers. */
export function Table<Row>({ label, columns, rows, rowKey, sort, onSort, onOpen }: Props<Row>): ReactNode {
  return (
    <table aria-label={label} className={styles.table} data-opens={onOpen && true}>
      <thead>
        <tr>
          {columns.map((column) => (
            <Header key={column.key} column={column} sort={sort} onSort={onSort} />
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={rowKey(row)} onClick={({ target }) => isControl(target) || onOpen?.(row)}>
            {columns.map(({ key, header, main, bare, cell }) => (
              <td key={key} data-header={main || bare ? undefined : header} data-main={main || undefined}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function isControl(target: EventTarget): boolean {
  return target instanceof Element && target.closest('a, button') !== null;
}

function Header<Row>({
  column: { key, header, sortable },
  sort,
  onSort,
}: Pick<Props<Row>, 'sort' | 'onSort'> & { column: Column<Row> }): ReactNode {
  if (!sortable) return <th scope="col">{header}</th>;
  const order = sort?.key === key ? (sort.descending ? 'descending' : 'ascending') : 'none';
  const Arrow = { descending: ArrowDown, ascending: ArrowUp, none: ChevronsUpDown }[order];
  return (
    <th scope="col" aria-sort={order}>
      <button type="button" onClick={() => onSort?.({ key, descending: order !== 'descending' })}>
        {header}
        <Arrow size={13} />
      </button>
    </th>
  );
}
