import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import type { List, RunRowJson } from '../../api/wire.ts';
import { useHasExample, useRead } from '../common/queries.ts';
import { HOME } from './pages.ts';

/** The list, unless nothing has ever run here and the example is waiting in the console. */
export function Home(): ReactNode {
  const runs = useRead<List<RunRowJson>>('/runs?limit=1', { gcTime: 0 });
  const isUnused = runs.data?.items.length === 0;
  const hasExample = useHasExample(isUnused);
  if (runs.isPending || (isUnused && hasExample === undefined)) return null;
  return <Redirect to={isUnused && hasExample ? '/console' : HOME} replace />;
}
