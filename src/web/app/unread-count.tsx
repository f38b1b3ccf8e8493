import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Inbox } from '../../api/openapi/replies/inbox.ts';
import { Badge } from '../kit/badge.tsx';
import { api } from '../lib/api.ts';
import { useText } from '../lib/text.ts';

const ADDRESS = '/api/v1/inbox?unread=true&limit=1';
const REFRESH_MS = 30_000;
const MOST_SHOWN = 9;

export function UnreadCount(): ReactNode {
  const t = useText();
  const { data: count = 0 } = useQuery({
    queryKey: [ADDRESS],
    queryFn: async ({ signal }) => (await api<Inbox>(ADDRESS, { signal })).unread,
    refetchInterval: REFRESH_MS,
  });
  return (
    count > 0 && (
      <Badge tone="accent">
        <span aria-hidden>{count > MOST_SHOWN ? `${MOST_SHOWN}+` : count}</span>
        <span className="visually-hidden">{t('web.unread', { count })}</span>
      </Badge>
    )
  );
}
