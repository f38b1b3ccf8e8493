import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { RunbookJson } from '../../../api/wire.ts';
import { runbookAddress } from '../../common/queries.ts';
import { Button, LinkButton } from '../../kit/button.tsx';
import { ConfirmDialog } from '../../kit/confirm.tsx';
import { Input } from '../../kit/field.tsx';
import { Menu, MenuItem } from '../../kit/menu.tsx';
import { toast } from '../../kit/toast.tsx';
import { api } from '../../lib/api.ts';
import { editorLink, runbookLink } from '../../lib/links.ts';
import { useProjectApi, useRight } from '../../lib/project.ts';
import { queryClient } from '../../lib/queries.ts';
import { useText } from '../../lib/text.ts';
import { type DialogProps, RunDialog } from './run-dialog.tsx';
import styles from './runbook.module.css';
import { type OfWhole, useChange } from './use-change.ts';

const DIALOGS = { run: RunDialog, duplicate: Duplicate, draft: BackToDraft, delete: Delete };

export function Actions({ runbook }: OfWhole): ReactNode {
  const t = useText();
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const mayEdit = runbook.may.includes('edit');
  const mayDuplicate = runbook.may.includes('duplicate');
  const mayStop = useRight('stop');
  const { status, slug } = runbook;
  const Open = open && DIALOGS[open];
  return (
    <>
      {runbook.may_run && (
        <Button look="primary" onClick={() => setOpen('run')}>
          <Play size={14} />
          {t('runbooksPage.run')}
        </Button>
      )}
      {mayEdit && <LinkButton to={editorLink(slug)}>{t('runbooksPage.edit')}</LinkButton>}
      {mayDuplicate && <Button onClick={() => setOpen('duplicate')}>{t('runbooksPage.duplicate')}</Button>}
      {(mayEdit || (mayStop && status !== 'draft')) && (
        <Menu label={t('runbooksPage.more')}>
          {status !== 'draft' && (
            <MenuItem disabled={status === 'active'} onClick={() => setOpen('draft')}>
              {t('runbooksPage.backToDraft')}
            </MenuItem>
          )}
          {mayEdit && (
            <MenuItem look="danger" disabled={status === 'active'} onClick={() => setOpen('delete')}>
              {t('runbooksPage.delete')}
            </MenuItem>
          )}
          {status === 'active' && <p className={styles.menuNote}>{t('runbooksPage.disableFirst')}</p>}
        </Menu>
      )}
      {Open && <Open runbook={runbook} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function Duplicate({ runbook, onClose }: DialogProps): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const address = useProjectApi() + runbookAddress(runbook.slug);
  const [name, setName] = useState(t('runbooksPage.copyName', { name: runbook.name }));
  const [slug, setSlug] = useState(`${runbook.slug}-copy`);
  async function duplicate(): Promise<void> {
    const copy = await api<RunbookJson>(`${address}/duplicate`, { method: 'POST', body: { name, slug } });
    toast(t('runbooksPage.duplicated'));
    navigate(runbookLink(copy.slug));
  }
  return (
    <ConfirmDialog
      title={t('runbooksPage.duplicateTitle')}
      action={t('runbooksPage.duplicate')}
      onConfirm={duplicate}
      onClose={onClose}
    >
      <Input required label={t('runbooksPage.name')} value={name} onChange={setName} />
      <Input
        required
        label={t('runbooksPage.slug')}
        hint={t('runbooksPage.slugHint')}
        value={slug}
        onChange={setSlug}
      />
    </ConfirmDialog>
  );
}

function BackToDraft({ runbook, onClose }: DialogProps): ReactNode {
  const t = useText();
  const change = useChange(runbook.slug);
  return (
    <ConfirmDialog
      title={t('runbooksPage.backToDraftTitle')}
      action={t('runbooksPage.backToDraft')}
      onConfirm={() => change('/status', { method: 'PUT', body: { status: 'draft' } })}
      onClose={onClose}
    >
      <p>{t('runbooksPage.backToDraftText')}</p>
    </ConfirmDialog>
  );
}

function Delete({ runbook: { slug, name }, onClose }: DialogProps): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const project = useProjectApi();
  async function remove(): Promise<void> {
    await api(project + runbookAddress(slug), { method: 'DELETE' });
    // The list must not show it, and a new runbook of this slug must not inherit its versions.
    queryClient.removeQueries({
      predicate: ({ queryKey }) => String(queryKey[0]).startsWith(`${project}/runbooks`),
    });
    toast(t('runbooksPage.deleted', { name }));
    navigate('/runbooks', { replace: true });
  }
  return (
    <ConfirmDialog
      danger
      title={t('runbooksPage.deleteTitle')}
      action={t('runbooksPage.delete')}
      onConfirm={remove}
      onClose={onClose}
    >
      <p>{t('runbooksPage.deleteText', { name })}</p>
    </ConfirmDialog>
  );
}
