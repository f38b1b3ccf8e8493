import { expect, it } from 'vitest';
import { knowledgeBlocks } from '../../../src/chat/replies/knowledge.ts';
import { textOf } from '../../views/reading.ts';

const view = { locale: 'en', now: 0, urlOf: () => '' } as const;
const read = (markdown: string) =>
  textOf({ summary: '', tone: 'neutral', blocks: knowledgeBlocks(view, markdown) }).trimEnd();

it('shows headings, bold and code as such, and keeps a command as it was written', () => {
  const markdown = '## First\nRun `df -h` **now**.\n\n```sh\nrm *.log *.tmp &amp;\n```\nDone';
  expect(knowledgeBlocks(view, markdown).slice(1, 4)).toEqual([
    {
      type: 'text',
      spans: [
        { text: 'First', style: 'bold' },
        '\n',
        'Run ',
        { text: 'df -h', style: 'code' },
        ' ',
        { text: 'now', style: 'bold' },
        '.',
      ],
    },
    { type: 'code', text: 'rm *.log *.tmp &amp;' },
    { type: 'text', spans: ['Done'] },
  ]);
});

it.each([
  ['[the board](https://example.com/b)', 'the board (https://example.com/b)'],
  ['https://example.com/a_b_c', 'https://example.com/a_b_c'],
  ['3. a\n   - b\n4. c', '3. a\n\u2003\u2003• b\n4. c'],
  ['- [x] a\n- [ ] b', '• [x] a\n• [ ] b'],
  ['1. Run:\n   ```\n   ls\n   ```\n2. Look', '1. Run:\nls\n2. Look'],
  ['a &lt; b, snake\\_case, <host>, ~~old~~', 'a < b, snake_case, <host>, ~~old~~'],
  ['**Never `rm`**\n\n> or `dd`', 'Never rm\nor dd'],
  ['| a | b |\n|---|---|\n| `1` | 2 |', 'a | b\n1 | 2'],
])('reads %j as %j', (markdown, text) => {
  expect(read(markdown)).toBe(`Knowledge\n${text}`);
});

it.each(['word '.repeat(1000), 'Run:\n```\nls\n```\n'.repeat(40)])(
  'says when some is left out',
  (markdown) => {
    expect(read(markdown)).toContain('The rest is on the web page');
  },
);
