import type { ChainedCommands, Extensions } from '@tiptap/core';
import Image from '@tiptap/extension-image';
import { TaskItem, TaskList } from '@tiptap/extension-list';
import { TableKit } from '@tiptap/extension-table';
import { Markdown } from '@tiptap/markdown';
import type { Node } from '@tiptap/pm/model';
import { EditorContent, useEditor, useEditorState } from '@tiptap/react';
import StarterKit from '@tiptap/starter-kit';
import {
  Bold,
  Code,
  Heading2,
  Italic,
  List,
  ListOrdered,
  type LucideIcon,
  Quote,
  SquareCode,
} from 'lucide-react';
import { Marked, type marked } from 'marked';
import { type ReactNode, useRef, useState } from 'react';
import markdown from '../../../common/markdown.module.css';
import { useText } from '../../../lib/text.ts';
import { IconButton } from '../form/frame.tsx';
import styles from './knowledge.module.css';

interface Props {
  label: string;
  initial: string;
  onChange(markdown: string): void;
}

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

/** As on the runbook's page, HTML stays text and no image is fetched. */
function extensions(): Extensions {
  const withoutHtml = new Marked({ tokenizer: { html: () => undefined, tag: () => undefined } });
  return [
    // The first two would change a text that is only looked at, or write what Markdown lacks.
    StarterKit.configure({ trailingNode: false, underline: false, link: { openOnClick: false } }),
    TableKit,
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
  const t = useText();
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
  const active = useEditorState({ editor, selector: () => TOOLS.map(({ name }) => editor.isActive(name)) });
  return (
    <div className={styles.rich}>
      <div className={styles.tools}>
        {TOOLS.map(({ name, icon, command }, index) => (
          <IconButton
            key={name}
            icon={icon}
            label={t(`editorPage.tool_${name}`)}
            aria-pressed={active[index]}
            onClick={() => command(editor.chain().focus()).run()}
          />
        ))}
      </div>
      <EditorContent editor={editor} />
    </div>
  );
}
