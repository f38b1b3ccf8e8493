import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { List } from '../../../../api/wire.ts';
import { Button } from '../../../kit/button.tsx';
import { Row } from '../../../kit/layout.tsx';
import { api } from '../../../lib/api.ts';
import { language, useText } from '../../../lib/text.ts';

/** One page at a time, so that the thousandth is as quick as the first. `pager` is its two buttons. */
export function usePages<Page extends List<unknown>>(
  url: string,
  refetchInterval?: number,
): { query: UseQueryResult<Page>; pager: ReactNode } {
  const t = useText();
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const query = useQuery({
    queryKey: ['page', url, cursor, language.use()],
    queryFn: ({ signal }) => api<Page>(url, { query: { cursor }, signal }),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
  const next = query.data?.next;
  function turnTo(turned: string[]): void {
    setCursors(turned);
    document.querySelector('h1')?.scrollIntoView({ block: 'end' });
  }
  const pager = (next || cursor) && (
    <Row end>
      <Button disabled={!cursor} onClick={() => turnTo(cursors.slice(0, -1))}>
        {t('settingsPage.newer')}
      </Button>
      <Button
        disabled={!next}
        busy={query.isPlaceholderData}
        onClick={() => next && turnTo([...cursors, next])}
      >
        {t('settingsPage.older')}
      </Button>
    </Row>
  );
  return { query, pager };
}
