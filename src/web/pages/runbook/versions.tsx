import { type ReactNode, useState } from 'react';
import type { List, VersionJson } from '../../../api/wire.ts';
import { Diff } from '../../common/diff.tsx';
import { runbookAddress, useRead } from '../../common/queries.ts';
import { Badge } from '../../kit/badge.tsx';
import { Button } from '../../kit/button.tsx';
import { ConfirmDialog } from '../../kit/confirm.tsx';
import { Section, Subtle } from '../../kit/layout.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { toast } from '../../kit/toast.tsx';
import { useText } from '../../lib/text.ts';
import styles from './runbook.module.css';
import { type OfWhole, useChange } from './use-change.ts';

export function Versions({ runbook }: OfWhole): ReactNode {
  const t = useText();
  const mayRestore = runbook.may.includes('edit_steps');
  const [picked, pick] = useState<number>();
  const [restoring, setRestoring] = useState<number>();
  const { slug, version: newest } = runbook;
  const shown = picked ?? newest;
  const query = useRead<List<VersionJson>>(`${runbookAddress(slug)}/versions`, { revision: newest });
  return (
    <div className={styles.versions}>
      <div className={styles.versionList}>
        <Loaded query={query}>
          {({ items }) =>
            items.map(({ version, author, saved_at }) => (
              <Button key={version} aria-pressed={version === shown} onClick={() => pick(version)}>
                <span>
                  {t('runbooksPage.version', { version })}{' '}
                  {version === newest && <Badge tone="good">{t('runbooksPage.current')}</Badge>}
                </span>
                <small>
                  <Subtle>
                    <RelativeTime time={saved_at} /> · {author}
                  </Subtle>
                </small>
              </Button>
            ))
          }
        </Loaded>
      </div>
      <Section
        title={t('runbooksPage.changesIn', { version: shown })}
        actions={
          mayRestore &&
          shown !== newest && (
            <Button onClick={() => setRestoring(shown)}>{t('runbooksPage.restoreThis')}</Button>
          )
        }
      >
        {shown !== newest && !mayRestore && runbook.may.includes('edit') && (
          <Subtle>{t('runbooksPage.adminRestores')}</Subtle>
        )}
        <Changes slug={slug} from={shown - 1} to={shown} />
      </Section>
      {restoring && (
        <Restore
          runbook={runbook}
          version={restoring}
          onDone={() => pick(undefined)}
          onClose={() => setRestoring(undefined)}
        />
      )}
    </div>
  );
}

function Restore({
  runbook,
  version,
  onDone,
  onClose,
}: OfWhole & { version: number; onDone(): void; onClose(): void }): ReactNode {
  const t = useText();
  const change = useChange(runbook.slug);
  async function restore(): Promise<void> {
    await change(`/versions/${version}/restore`, {
      method: 'POST',
      headers: { 'If-Match': String(runbook.version) },
    });
    toast(t('runbooksPage.restored', { version }));
    onDone();
  }
  return (
    <ConfirmDialog
      title={t('runbooksPage.restoreTitle', { version })}
      action={t('runbooksPage.restore')}
      onConfirm={restore}
      onClose={onClose}
    >
      <p>{t('runbooksPage.restoreText')}</p>
      <Changes slug={runbook.slug} from={runbook.version} to={version} />
    </ConfirmDialog>
  );
}

function Changes({ slug, from, to }: { slug: string; from: number; to: number }): ReactNode {
  const t = useText();
  const query = useRead<string>(`${runbookAddress(slug)}/versions/${to}/diff?from=${from}`);
  return (
    <Loaded query={query}>
      {(patch) =>
        /^@@/m.test(patch) ? <Diff patch={patch} /> : <Subtle>{t('runbooksPage.noChanges')}</Subtle>
      }
    </Loaded>
  );
}
