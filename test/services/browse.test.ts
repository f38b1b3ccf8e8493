import { expect, test } from 'vitest';
import { type Browsing, browse } from '../../src/services/runbooks/browse.ts';

const RUNBOOKS: any[] = [
  { slug: 'a', name: 'Restart web', description: 'keys', status: 'active', tags: ['web'], successRate: 0.5 },
  { slug: 'b', name: 'Rotate keys', status: 'draft', tags: ['iam'] },
  { slug: 'c', name: 'Rotate logs', status: 'active', tags: [], successRate: 0 },
];

test.each<[Browsing, string]>([
  [{}, 'abc'],
  [{ name: 'ＫＥＹＳ  rot' }, 'b'],
  [{ tags: ['web', 'iam'] }, 'ab'],
  [{ sort: 'rate' }, 'cab'],
  [{ sort: 'rate', order: 'desc' }, 'acb'],
  [{ sort: 'status', order: 'desc' }, 'acb'],
])('a list asked for with %j gives %s', (browsing, slugs) => {
  expect(
    browse(RUNBOOKS, browsing)
      .items.map(({ slug }) => slug)
      .join(''),
  ).toBe(slugs);
});

test('a page leads to the next, and counts what the other statuses would give', () => {
  const counts = { draft: 1, active: 2, disabled: 0 };
  const page = (offset: number) => browse(RUNBOOKS, { status: 'active', limit: 1, offset });
  expect(page(0)).toEqual({ items: [RUNBOOKS[0]], next: '1', counts });
  expect(page(1)).toEqual({ items: [RUNBOOKS[2]], next: undefined, counts });
});
