import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { randomTemplates } from '../expression/random-templates.ts';
import recorded from '../expression/recorded.json' with { type: 'json' };
import { answerOf } from '../expression/support.ts';

// Needs `python3` with Jinja2 3.1.
function askJinja(templates): (string | null)[] {
  const input = JSON.stringify({ names: recorded.names, templates });
  const oracle = join(import.meta.dirname, 'jinja-oracle.py');
  return JSON.parse(
    execFileSync('python3', ['-W', 'ignore', oracle], { input, encoding: 'utf8', maxBuffer: 2 ** 28 }),
  );
}

test("the recorded answers are real Jinja2's", () => {
  expect(askJinja(recorded.cases.map(([template]) => template))).toEqual(
    recorded.cases.map(([, answer]) => answer),
  );
});

test.each([1, 2, 3])('whatever we answer, real Jinja2 answers the same (seed %i)', (seed) => {
  const templates = randomTemplates(seed, 5000);
  const results = askJinja(templates).map((theirs, i) => ({
    template: templates[i],
    theirs,
    ours: answerOf(templates[i], recorded.names),
  }));
  expect(results.filter(({ ours, theirs }) => ours !== null && ours !== theirs)).toEqual([]);
  // Refusing everything would pass the line above.
  const answerable = results.filter(({ theirs }) => theirs !== null);
  expect(answerable.filter(({ ours }) => ours !== null).length / answerable.length).toBeGreaterThan(0.9);
});
