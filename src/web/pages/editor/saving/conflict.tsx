import { applyPatch, formatPatch, structuredPatch } from 'diff';
import type { ReactNode } from 'react';
import type { RunbookJson } from '../../../../api/wire.ts';
import { Diff } from '../../../common/diff.tsx';
import { Button } from '../../../kit/button.tsx';
import { Dialog } from '../../../kit/dialog.tsx';
import { Row } from '../../../kit/layout.tsx';
import { useText } from '../../../lib/text.ts';
import { readValue } from '../document/model.ts';
import { asYaml } from '../document/parse.ts';
import { useStore } from '../store.ts';
import { BLANK } from './drafts.ts';
import type { KeptDraft } from './use-draft.ts';

interface Props {
  /** Null if the runbook was deleted. */
  theirs: RunbookJson | null;
  draft: KeptDraft;
  onClose(): void;
}

/** No choice here saves: each leaves a text in the editor, on top of their version, to look over first. */
export function Conflict({ theirs, draft, onClose }: Props): ReactNode {
  const [t, store] = [useText(), useStore()];
  const base = theirs
    ? { version: theirs.version, text: asYaml(theirs.source) }
    : { version: 0, text: BLANK };
  const mine = store.text();
  function choose(text: string): void {
    store.replace(text);
    draft.rebase(base);
    onClose();
  }
  if (!theirs) {
    return (
      <Dialog narrow title={t('editorPage.deletedTitle')} onClose={onClose}>
        <p>{t('editorPage.deletedMeanwhile')}</p>
        <Row end>
          <Button look="primary" onClick={() => choose(mine)}>
            {t('editorPage.keepMine')}
          </Button>
        </Row>
      </Dialog>
    );
  }
  const patch = structuredPatch('', '', draft.base.text, base.text, '', '', { context: 2 });
  const combined = applyPatch(mine, patch);
  const canCombine = combined !== false && readValue(combined) !== undefined;
  return (
    <Dialog title={t('editorPage.conflictTitle')} onClose={onClose}>
      <p>{t('editorPage.conflict', { by: theirs.updated_by, version: theirs.version })}</p>
      <Diff patch={formatPatch(patch)} />
      <p>{t(canCombine ? 'editorPage.conflictChoose' : 'editorPage.conflictOverlaps')}</p>
      <Row end>
        <Button look="danger" onClick={() => choose(base.text)}>
          {t('editorPage.takeTheirs')}
        </Button>
        <Button onClick={() => choose(mine)}>{t('editorPage.keepMineOnly')}</Button>
        {canCombine && (
          <Button look="primary" onClick={() => choose(combined)}>
            {t('editorPage.combine')}
          </Button>
        )}
      </Row>
    </Dialog>
  );
}
