import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Inbox, Notification } from '../../../api/openapi/replies/inbox.ts';
import { Badge } from '../../kit/badge.tsx';
import { Button, LinkButton } from '../../kit/button.tsx';
import { Page, PageHeader } from '../../kit/layout.tsx';
import { ErrorNotice } from '../../kit/notice.tsx';
import { RelativeTime } from '../../kit/relative-time.tsx';
import { Tabs } from '../../kit/tabs.tsx';
import { path } from '../../lib/api.ts';
import { runLink } from '../../lib/links.ts';
import { useMe } from '../../lib/project.ts';
import { useText } from '../../lib/text.ts';
import { change } from '../settings/parts/data.ts';
import { Entry, Listing } from '../settings/parts/listing.tsx';
import { usePages } from '../settings/parts/paging.tsx';

const INBOX = '/api/v1/inbox';
const REFRESH_MS = 10_000;
const TABS = ['unread', 'all'] as const;

type Tab = (typeof TABS)[number];
/** With no ids, all of them. */
type MarkRead = (ids?: string[]) => void;

export function InboxPage(): ReactNode {
  const t = useText();
  const [tab, setTab] = useState<Tab>('unread');
  const unread = usePages<Inbox>(`${INBOX}?unread=true`, REFRESH_MS);
  const all = usePages<Inbox>(INBOX, REFRESH_MS);
  const { query, pager } = { unread, all }[tab];
  const count = unread.query.data?.unread ?? 0;
  const { mutate, error } = useMutation({
    mutationFn: (ids?: string[]) => change('POST', `${INBOX}/read`, { ids }),
  });
  const actions = (
    <>
      {count > 0 && <Button onClick={() => mutate(undefined)}>{t('settingsPage.markAllRead')}</Button>}
      <LinkButton to="/settings/notifications">{t('settingsPage.notificationSettings')}</LinkButton>
    </>
  );
  const tabs = TABS.map((value) => ({
    value,
    label: t(`settingsPage.${value}`),
    badge: value === 'unread' && count > 0 && <Badge tone="accent">{count}</Badge>,
  }));
  return (
    <Page>
      <PageHeader title={t('web.inbox')} actions={actions} />
      <ErrorNotice error={error} />
      <Tabs<Tab> label={t('web.inbox')} value={tab} tabs={tabs} onChange={setTab}>
        <Listing
          query={{ data: query.data?.items, error: query.error }}
          empty={t(`settingsPage.empty_${tab}`)}
        >
          {(item) => <Item key={item.id} item={item} isAmongRead={tab === 'all'} markRead={mutate} />}
        </Listing>
        {pager}
      </Tabs>
    </Page>
  );
}

interface ItemProps {
  item: Notification;
  isAmongRead: boolean;
  markRead: MarkRead;
}

function Item({ item, isAmongRead, markRead }: ItemProps): ReactNode {
  const t = useText();
  const { id, kind, project, run, summary, text, created_at, read_at } = item;
  const hasSeveral = useMe().projects.length > 1;
  const about = [
    t(`settingsPage.kind_${kind}`),
    hasSeveral && project,
    run && `${run.runbook} #${run.number}`,
  ].filter(Boolean);
  const label = t('settingsPage.markRead');
  return (
    <Entry
      title={
        <Link
          to={path`~/p/${project}` + (run ? runLink(run.id) : '/console')}
          onClick={() => read_at ?? markRead([id])}
        >
          {summary}
        </Link>
      }
      badges={
        <>
          {isAmongRead && !read_at && <Badge tone="accent">{t('settingsPage.unread')}</Badge>}
          {run?.mode === 'test' && <Badge>{t('settingsPage.testRun')}</Badge>}
        </>
      }
      lines={{
        text: text && !summary.includes(text) && text.replace(`${summary}\n`, '').trim(),
        about: (
          <>
            {about.join(' · ')} · <RelativeTime time={created_at} />
          </>
        ),
      }}
      actions={
        !read_at && (
          <Button aria-label={`${label}: ${summary}`} onClick={() => markRead([id])}>
            {label}
          </Button>
        )
      }
    />
  );
}
