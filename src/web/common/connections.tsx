import type { ReactNode } from 'react';
import type { Connection } from '../../api/openapi/replies/integrations.ts';
import type { List } from '../../api/wire.ts';
import { Badge } from '../kit/badge.tsx';
import { useText } from '../lib/text.ts';
import { useRead } from './queries.ts';

/** Every step asks, and one reading serves them all. */
const FRESH_MS = 5000;

export function useConnections(): Connection[] | undefined {
  return useRead<List<Connection>>('/connections', { staleTime: FRESH_MS }).data?.items;
}

export function isApproved(connection: Connection): boolean {
  return connection.type === 'aws' && connection.mode === 'approved';
}

export function ModeOf({ connection }: { connection: Connection }): ReactNode {
  const t = useText();
  if (connection.type !== 'aws') return null;
  return (
    <Badge tone={isApproved(connection) ? 'attention' : 'neutral'}>{t(`web.mode_${connection.mode}`)}</Badge>
  );
}
