import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useText } from '../lib/text.ts';
import { Button } from './button.tsx';

export function ShowMore({ query }: { query: UseInfiniteQueryResult<unknown> }): ReactNode {
  const t = useText();
  return (
    query.hasNextPage && (
      <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        {t('web.showMore')}
      </Button>
    )
  );
}
