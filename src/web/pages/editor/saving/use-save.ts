import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocation, useSearch } from 'wouter';
import type { RunbookJson } from '../../../../api/wire.ts';
import { slugFromName } from '../../../../definition/slug.ts';
import { valueAt } from '../../../../definition/value-at.ts';
import { runbookAddress } from '../../../common/queries.ts';
import { toast } from '../../../kit/toast.tsx';
import { ApiError, api } from '../../../lib/api.ts';
import { editorLink, runbookLink } from '../../../lib/links.ts';
import { useProjectApi } from '../../../lib/project.ts';
import { useText } from '../../../lib/text.ts';
import type { Finding } from '../checking/examine.ts';
import { plainText } from '../form/typed.ts';
import { runbookQuery } from '../project-data.ts';
import { useStore } from '../store.ts';
import type { KeptDraft } from './use-draft.ts';

interface Options {
  /** Missing for a new runbook. */
  slug: string | undefined;
  /** As the page shows it. */
  status: RunbookJson['status'];
  draft: KeptDraft;
  keyOf(slug: string): string;
  onProblem(place: string): void;
}

export interface Saving {
  save(options: { activate: boolean }): void;
  isPending: boolean;
  error: Error | null;
  /** What was saved since this edit began; null if the runbook was deleted. */
  theirs: RunbookJson | null | undefined;
  closeConflict(): void;
}

export function useSave({ slug, status, draft, keyOf, onProblem }: Options): Saving {
  const [t, store, projectApi, queries] = [useText(), useStore(), useProjectApi(), useQueryClient()];
  const [[, navigate], search] = [useLocation(), useSearch()];
  const [theirs, setTheirs] = useState<RunbookJson | null>();

  const newest = (of: string): Promise<RunbookJson | null> =>
    queries.fetchQuery({ ...runbookQuery(projectApi, of), retry: false }).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 404) return null;
      throw error;
    });

  function refused(error: ApiError, findings: readonly Finding[]): ApiError {
    store.refuse(findings);
    if (findings[0]) onProblem(findings[0].path);
    return error;
  }

  /** Undefined where someone else got there first. */
  async function put(target: string, text: string): Promise<RunbookJson | undefined> {
    const headers = { 'If-Match': String(draft.base.version) };
    try {
      return await api(projectApi + runbookAddress(target), { method: 'PUT', body: text, headers });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status !== 409) throw refused(error, error.errors);
      const current = await newest(target);
      // An earlier try got through, and its answer was lost.
      if (current?.source === text) return current;
      if ((current?.version ?? 0) === draft.base.version) throw error;
      if (slug) return void setTheirs(current);
      const message = t('editorPage.slugTaken', { slug: target });
      throw refused(new ApiError(409, message), [{ path: 'slug', message }]);
    }
  }

  async function save({ activate }: { activate: boolean }): Promise<void> {
    // Activating makes no new version, so If-Match wouldn't notice it.
    if (slug && !activate && status !== 'active' && (await newest(slug))?.status === 'active') {
      throw new ApiError(409, t('editorPage.activatedMeanwhile'));
    }
    const written = (field: string): string => plainText(valueAt(store.value(), [field]));
    const text = store.text();
    const saved = await put(slug ?? (written('slug') || slugFromName(written('name'))), text);
    if (!saved) return;
    draft.rebase({ version: saved.version, text }, keyOf(saved.slug));
    const stay = (failure?: string): void => {
      if (!slug) navigate(`${editorLink(saved.slug)}?${search}`, { replace: true, state: { failure } });
    };
    try {
      if (activate)
        await api(`${projectApi}${runbookAddress(saved.slug)}/status`, {
          method: 'PUT',
          body: { status: 'active' },
        });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const failure = t('editorPage.notActivated', { reason: error.message });
      stay(failure);
      throw refused(new ApiError(error.status, failure), slug ? error.errors : []);
    } finally {
      void queries.invalidateQueries();
    }
    const isLive = activate || saved.status === 'active';
    toast(t(isLive ? 'editorPage.savedLive' : 'editorPage.saved', { version: saved.version }));
    if (isLive) navigate(runbookLink(saved.slug), { replace: !slug });
    else stay();
  }

  const { mutate, isPending, error } = useMutation({ mutationFn: save });
  return { save: mutate, isPending, error, theirs, closeConflict: () => setTheirs(undefined) };
}
