import type { ChainedCommands, Editor } from '@tiptap/core';
import { useEditorState } from '@tiptap/react';
import {
  Bold,
  Code,
  Heading2,
  Italic,
  Link,
  List,
  ListOrdered,
  type LucideIcon,
  Quote,
  SquareCode,
  Table,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Menu, MenuItem } from '../../../kit/menu.tsx';
import { useText } from '../../../lib/text.ts';
import { IconButton } from '../form/frame.tsx';
import styles from './knowledge.module.css';
import { LinkDialog } from './link-dialog.tsx';

const TOOLS = [
  { name: 'heading', icon: Heading2, command: (chain) => chain.toggleHeading({ level: 2 }) },
  { name: 'bold', icon: Bold, command: (chain) => chain.toggleBold() },
  { name: 'italic', icon: Italic, command: (chain) => chain.toggleItalic() },
  { name: 'code', icon: Code, command: (chain) => chain.toggleCode() },
  { name: 'bulletList', icon: List, command: (chain) => chain.toggleBulletList() },
  { name: 'orderedList', icon: ListOrdered, command: (chain) => chain.toggleOrderedList() },
  { name: 'blockquote', icon: Quote, command: (chain) => chain.toggleBlockquote() },
  { name: 'codeBlock', icon: SquareCode, command: (chain) => chain.toggleCodeBlock() },
] as const satisfies { name: string; icon: LucideIcon; command(chain: ChainedCommands): ChainedCommands }[];

/** A Markdown table has one row of headers, on top, so rows are only added below. */
const TABLE_CHANGES = ['addRowAfter', 'addColumnAfter', 'deleteRow', 'deleteColumn', 'deleteTable'] as const;

export function Toolbar({ editor }: { editor: Editor }): ReactNode {
  const t = useText();
  const [isLinking, setLinking] = useState(false);
  const active = useEditorState({
    editor,
    selector: () =>
      [...TOOLS.map(({ name }) => name), 'link', 'table'].filter((name) => editor.isActive(name)),
  });
  const focused = (): ChainedCommands => editor.chain().focus();
  return (
    <div className={styles.tools}>
      {TOOLS.map(({ name, icon, command }) => (
        <IconButton
          key={name}
          icon={icon}
          label={t(`editorPage.tool_${name}`)}
          aria-pressed={active.includes(name)}
          onClick={() => command(focused()).run()}
        />
      ))}
      <IconButton
        icon={Link}
        label={t('editorPage.link')}
        aria-pressed={active.includes('link')}
        onClick={() => setLinking(true)}
      />
      {active.includes('table') ? (
        <Menu label={t('editorPage.table')}>
          {TABLE_CHANGES.map((change) => (
            <MenuItem key={change} onClick={() => focused()[change]().run()}>
              {t(`editorPage.table_${change}`)}
            </MenuItem>
          ))}
        </Menu>
      ) : (
        <IconButton
          icon={Table}
          label={t('editorPage.table')}
          onClick={() => focused().insertTable({ rows: 3, cols: 2 }).run()}
        />
      )}
      {isLinking && (
        <LinkDialog
          editor={editor}
          onClose={() => {
            setLinking(false);
            editor.commands.focus();
          }}
        />
      )}
    </div>
  );
}
