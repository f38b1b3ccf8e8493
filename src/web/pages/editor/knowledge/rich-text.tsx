import { Extension, type Extensions } from '@tiptap/core';
import Image from '@tiptap/extension-image';
import { TaskItem, TaskList } from '@tiptap/extension-list';
import { TableCell, TableHeader, TableKit } from '@tiptap/extension-table';
import { Markdown } from '@tiptap/markdown';
import type { Node } from '@tiptap/pm/model';
import { EditorContent, useEditor } from '@tiptap/react';
import StarterKit from '@tiptap/starter-kit';
import { Marked, type marked } from 'marked';
import { type ReactNode, useRef, useState } from 'react';
import markdown from '../../../common/markdown.module.css';
import styles from './knowledge.module.css';
import { Toolbar } from './toolbar.tsx';

interface Props {
  label: string;
  initial: string;
  onChange(markdown: string): void;
}

/** Markdown can break a cell's line only with HTML, so there Enter goes on to the next cell. */
const ONE_LINE_CELLS = Extension.create({
  priority: 1000,
  addKeyboardShortcuts() {
    const onward = (): boolean => this.editor.commands.goToNextCell() || this.editor.isActive('table');
    return { Enter: onward, 'Shift-Enter': onward, 'Mod-Enter': onward };
  },
});

/** As on the runbook's page, HTML stays text and no image is fetched. */
function extensions(): Extensions {
  const withoutHtml = new Marked({ tokenizer: { html: () => undefined, tag: () => undefined } });
  return [
    // The first two would change a text that is only looked at, or write what Markdown lacks.
    StarterKit.configure({ trailingNode: false, underline: false, link: { openOnClick: false } }),
    TableKit.configure({ tableCell: false, tableHeader: false }),
    TableCell.extend({ content: 'paragraph' }),
    TableHeader.extend({ content: 'paragraph' }),
    ONE_LINE_CELLS,
    TaskList,
    TaskItem.configure({ nested: true }),
    Image.extend({ renderHTML: ({ node }) => ['u', String(node.attrs.alt || node.attrs.src)] }).configure({
      inline: true,
    }),
    Markdown.configure({ marked: withoutHtml as unknown as typeof marked }),
  ];
}

/** The text is rewritten only by an edit, and undoing every edit gives it back to the letter. */
export function RichText({ label, initial, onChange }: Props): ReactNode {
  const [opened] = useState(() => ({ text: initial, extensions: extensions() }));
  const untouched = useRef<Node>(undefined);
  const editor = useEditor({
    extensions: opened.extensions,
    content: opened.text,
    contentType: 'markdown',
    injectCSS: false,
    editorProps: {
      attributes: {
        role: 'textbox',
        'aria-multiline': 'true',
        'aria-label': label,
        class: `${markdown.markdown}`,
      },
    },
    onUpdate({ editor: edited, transaction }) {
      untouched.current ??= transaction.before;
      onChange(edited.state.doc.eq(untouched.current) ? opened.text : edited.getMarkdown());
    },
  });
  return (
    <div className={styles.rich}>
      <Toolbar editor={editor} />
      <EditorContent editor={editor} />
    </div>
  );
}
