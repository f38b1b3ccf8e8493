import { type ReactNode, useState } from 'react';
import type { RunbookJson } from '../../../api/wire.ts';
import { RunbookStatus } from '../../common/runbook-marks.tsx';
import { Badge } from '../../kit/badge.tsx';
import { Button } from '../../kit/button.tsx';
import { ConfirmDialog } from '../../kit/confirm.tsx';
import { PageHeader } from '../../kit/layout.tsx';
import { ErrorNotice, Notice } from '../../kit/notice.tsx';
import { runbookLink } from '../../lib/links.ts';
import { useText } from '../../lib/text.ts';
import { useChecks } from './checking/use-checks.ts';
import styles from './editor.module.css';
import { Panels } from './panels.tsx';
import { Conflict } from './saving/conflict.tsx';
import type { Base } from './saving/drafts.ts';
import { useDraft } from './saving/use-draft.ts';
import { useSave } from './saving/use-save.ts';
import { useEditor, useStore } from './store.ts';
import { tabOf, useTabs } from './tabs.ts';

interface Props {
  /** Missing for a new runbook. */
  slug: string | undefined;
  runbook: RunbookJson | undefined;
  /** The version that the text began as, and the newest that is known. */
  base: Base;
  saved: Base;
  isRestored: boolean;
  keyOf(slug: string | undefined): string;
}

export function Editor({ slug, runbook, base, saved, isRestored, keyOf }: Props): ReactNode {
  const [t, store, { tab, view, show }] = [useText(), useStore(), useTabs()];
  const status = runbook?.status ?? 'draft';
  const draft = useDraft(keyOf(slug), base);
  const generation = useEditor(() => store.state().generation);
  const [isDiscarding, setDiscarding] = useState(false);
  // A new runbook that was saved but not activated arrives here with the reason.
  const [failure, setFailure] = useState<string | undefined>(history.state?.failure);
  const saving = useSave({ slug, status, draft, keyOf, onProblem });
  useChecks(slug);

  function onProblem(place: string): void {
    if (!store.model()) show('steps', 'yaml');
    else if (tab !== 'steps' || view !== 'yaml') {
      show(tabOf(place), 'cards');
      store.seek(place);
    }
  }

  function save(activate: boolean): void {
    setFailure(undefined);
    saving.save({ activate });
  }

  async function discard(): Promise<void> {
    store.replace(saved.text);
    draft.rebase(saved);
  }

  const may = (permission: RunbookJson['may'][number]): boolean => runbook?.may.includes(permission) ?? true;
  const isChanged = draft.state !== 'saved';
  return (
    <>
      <div className={styles.top}>
        <PageHeader
          title={runbook?.name ?? slug ?? t('editorPage.newTitle')}
          parent={
            runbook
              ? { to: runbookLink(runbook.slug), label: t('editorPage.backToRunbook') }
              : { to: '/runbooks', label: t('web.runbooks') }
          }
          badges={
            <>
              <RunbookStatus runbook={{ status }} />
              {isChanged && (
                <Badge tone="accent">
                  {t(isRestored && draft.base === base ? 'editorPage.restored' : 'editorPage.unsaved')}
                </Badge>
              )}
            </>
          }
          actions={
            <>
              {isChanged && (
                <Button look="quiet" onClick={() => setDiscarding(true)}>
                  {t('editorPage.discard')}
                </Button>
              )}
              {status !== 'active' && (
                <Button
                  look={may('activate') ? undefined : 'primary'}
                  busy={saving.isPending}
                  onClick={() => save(false)}
                >
                  {t(status === 'draft' ? 'editorPage.saveDraft' : 'editorPage.saveDisabled')}
                </Button>
              )}
              {(status === 'active' || may('activate')) && (
                <Button look="primary" busy={saving.isPending} onClick={() => save(status !== 'active')}>
                  {t(status === 'active' ? 'editorPage.saveLive' : 'editorPage.saveAndActivate')}
                </Button>
              )}
            </>
          }
        >
          {status === 'active' && t('editorPage.goesLive')}
        </PageHeader>
        <ErrorNotice error={saving.error} />
      </div>
      {failure && <Notice tone="danger">{failure}</Notice>}
      {!may('edit_steps') && <Notice tone="attention">{t('editorPage.adminsSteps')}</Notice>}
      {draft.state === 'not_kept' && <Notice tone="danger">{t('editorPage.notKept')}</Notice>}
      <Panels key={generation} slug={slug} isLocked={!may('edit_steps')} />
      {saving.theirs !== undefined && (
        <Conflict theirs={saving.theirs} draft={draft} onClose={saving.closeConflict} />
      )}
      {isDiscarding && (
        <ConfirmDialog
          danger
          title={t('editorPage.discardTitle')}
          action={t('editorPage.discard')}
          onConfirm={discard}
          onClose={() => setDiscarding(false)}
        >
          <p>{t('editorPage.discardWarning')}</p>
        </ConfirmDialog>
      )}
    </>
  );
}
