import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { Link, useParams } from 'wouter';
import type { RunbookJson } from '../../../api/wire.ts';
import { msg } from '../../../text/message.ts';
import { translate } from '../../../text/translate.ts';
import { LoadedPage } from '../../common/loaded-page.tsx';
import { Page } from '../../kit/layout.tsx';
import { EmptyState } from '../../kit/splash.tsx';
import { ApiError } from '../../lib/api.ts';
import { runbookLink } from '../../lib/links.ts';
import { useMe, useProject, useProjectApi, useRight } from '../../lib/project.ts';
import { language, useText } from '../../lib/text.ts';
import { asYaml } from './document/parse.ts';
import { Editor } from './editor.tsx';
import { runbookQuery } from './project-data.ts';
import { BLANK, draftKey, readDraft } from './saving/drafts.ts';
import { createEditorStore, StoreContext } from './store.ts';

export function EditorPage(): ReactNode {
  const [t, { slug }, project, projectApi] = [useText(), useParams(), useProject(), useProjectApi()];
  const mayEdit = useRight('edit');
  const email = useMe().id;
  const query = useQuery({ ...runbookQuery(projectApi, slug ?? ''), enabled: slug !== undefined });
  const keyOf = (of: string | undefined): string => draftKey(email, project.name, of);

  if (!mayEdit || query.data?.may.includes('edit') === false) {
    return (
      <EmptyState title={t('editorPage.mayNotEdit')} level="h1">
        <p>
          {mayEdit
            ? t('editorPage.protected')
            : t('editorPage.roleMayNot', {
                role: translate(msg(`engine.role_${project.role}`), language.get()),
              })}
        </p>
        <Link to={slug ? runbookLink(slug) : '/runbooks'}>{t('web.goBack')}</Link>
      </EmptyState>
    );
  }
  // Work on a runbook that has been deleted still opens.
  const isOrphan = query.error instanceof ApiError && query.error.status === 404 && readDraft(keyOf(slug));
  if (slug !== undefined && !query.data && !isOrphan)
    return <LoadedPage query={query}>{() => null}</LoadedPage>;
  return (
    <Page>
      <Opened key={keyOf(slug)} slug={slug} runbook={query.data} keyOf={keyOf} />
    </Page>
  );
}

function Opened(props: {
  slug: string | undefined;
  runbook: RunbookJson | undefined;
  keyOf(slug: string | undefined): string;
}): ReactNode {
  const { slug, runbook, keyOf } = props;
  const saved = useMemo(
    () =>
      runbook ? { version: runbook.version, text: asYaml(runbook.source) } : { version: 0, text: BLANK },
    [runbook],
  );
  const [{ store, base, isRestored }] = useState(() => {
    const draft = readDraft(keyOf(slug));
    return {
      store: createEditorStore((draft ?? saved).text),
      base: draft?.base ?? saved,
      isRestored: Boolean(draft),
    };
  });
  return (
    <StoreContext value={store}>
      <Editor {...props} {...{ base, saved, isRestored }} />
    </StoreContext>
  );
}
