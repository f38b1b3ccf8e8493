import { expect, test } from 'vitest';
import { withCallees } from '../../src/services/runbooks/graph.ts';
import type { RunbookRecord } from '../../src/store/runbook-model.ts';

test('a runbook and its callees are given as they stood together, though edits fall between the reads', async () => {
  const before = [
    { slug: 'top', status: 'active', callees: ['middle'] },
    { slug: 'middle', callees: [] },
  ];
  const after = [
    { slug: 'top', status: 'disabled', callees: ['middle'] },
    { slug: 'middle', callees: ['guarded'] },
    { slug: 'guarded', callees: [] },
  ];
  let reads = 0;
  const list = async (_project: string, slugs: string[] = []) =>
    (reads++ === 0 ? before : after).filter(({ slug }) => slugs.includes(slug)) as RunbookRecord[];
  expect([...(await withCallees({ runbooks: { list } }, 'default', ['top'])).values()]).toEqual(after);
});
