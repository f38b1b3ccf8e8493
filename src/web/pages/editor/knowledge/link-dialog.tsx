import type { Editor } from '@tiptap/core';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../../../kit/confirm.tsx';
import { Input } from '../../../kit/field.tsx';
import { useText } from '../../../lib/text.ts';

/** Links the selection, changes the link that the caret is in, or else writes a new one. */
export function LinkDialog({ editor, onClose }: { editor: Editor; onClose(): void }): ReactNode {
  const t = useText();
  const [old] = useState<string>(editor.getAttributes('link').href ?? '');
  const [isNew] = useState(!old && editor.state.selection.empty);
  const [address, setAddress] = useState(old);
  const [words, setWords] = useState('');

  async function apply(): Promise<void> {
    const href = addressFrom(address.trim());
    const chain = editor.chain().extendMarkRange('link');
    if (!href) chain.unsetLink();
    else if (isNew)
      chain.insertContent({
        type: 'text',
        text: words.trim() || href,
        marks: [{ type: 'link', attrs: { href } }],
      });
    else chain.setLink({ href });
    chain.run();
  }

  return (
    <ConfirmDialog
      title={t('editorPage.link')}
      action={t('editorPage.apply')}
      onConfirm={apply}
      onClose={onClose}
    >
      <Input
        label={t('editorPage.linkAddress')}
        hint={old && t('editorPage.unlinkHint')}
        placeholder="https://"
        inputMode="url"
        autoCapitalize="none"
        required={!old}
        value={address}
        onChange={setAddress}
      />
      {isNew && <Input label={t('editorPage.linkText')} value={words} onChange={setWords} />}
    </ConfirmDialog>
  );
}

/** People leave out `https://`. Markdown would end the address at a space or a bracket. */
function addressFrom(typed: string): string {
  const address = typed.replace(/\s/g, '%20').replaceAll('(', '%28').replaceAll(')', '%29');
  return /^(https?:|mailto:|\/|#|$)/i.test(address) ? address : `https://${address}`;
}
