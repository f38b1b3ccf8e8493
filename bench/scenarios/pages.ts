import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { chromium } from 'playwright-core';
import { LONG_RUNBOOK, measureTyping } from '../../test/web/editor-typing.ts';
import { figure, median, percentile } from '../figure.ts';
import { sample, timed, until } from '../measure.ts';
import { startBot } from '../rig/bot.ts';
import { signIn } from '../rig/console.ts';
import { fillWithPast, RUNBOOKS, slugOf } from '../rig/past.ts';
import { findProgram } from '../rig/program.ts';
import { ROOT, type Scenario } from '../rig/rig.ts';
import { startTarget } from '../rig/target.ts';

const TRIES = { warmUp: 1, count: 9 };

export const pages: Scenario = async (rig) => {
  const target = await startTarget(rig);
  const bot = await startBot(rig, target);
  await fillWithPast(bot, target, RUNBOOKS);
  await bot.api.put('runbooks/long', LONG_RUNBOOK);
  const browser = await chromium.launch({
    executablePath: findProgram(['chromium', 'google-chrome']),
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  rig.defer(() => browser.close());
  rig.versions.Chromium = browser.version();
  const context = await browser.newContext({ locale: 'en-US', baseURL: bot.url });
  const [name, value] = (await signIn(bot)).split('=') as [string, string];
  await context.addCookies([{ name, value, url: bot.url }]);

  const page = await context.newPage();
  const scripts = new Set<string>();
  page.on(
    'request',
    (request) => request.url().endsWith('.js') && scripts.add(new URL(request.url()).pathname),
  );
  await page.goto('/p/default/runbooks', { waitUntil: 'networkidle' });
  await page.getByRole('link', { name: 'Long' }).first().waitFor();
  const bytes = [...scripts].reduce(
    (sum, path) => sum + gzipSync(readFileSync(join(ROOT, 'dist/web', path))).length,
    0,
  );
  const figures = [figure("The list page's scripts, gzipped", bytes / 1000, 'kB', { under: 200 })];

  // A locator would look ever more seldom.
  const firstRow = (text: string) =>
    until(
      text,
      async () => (await page.evaluate("document.querySelector('tbody a')?.textContent")) === text,
      { everyMs: 10 },
    );
  const openings = await sample(TRIES, () =>
    timed(() => page.reload({ waitUntil: 'commit' }).then(() => firstRow('Long'))),
  );
  const searches = await sample(TRIES, (turn) => {
    const slug = slugOf(RUNBOOKS - 1 - turn);
    return timed(() =>
      page
        .getByRole('searchbox')
        .fill(slug)
        .then(() => firstRow(slug)),
    );
  });
  figures.push(
    figure('The list of 2,000 runbooks, from a reload to its rows, median', median(openings), 'ms'),
    figure('The same list, from a search to its rows, median', median(searches), 'ms'),
  );

  await page.goto('/p/default/runbooks/long/edit');
  for (const view of ['Cards', 'YAML'] as const) {
    const times = await measureTyping(page, view);
    figures.push(
      figure(`From a key to its frame, 100 steps as ${view}, p95`, percentile(times, 95), 'ms', {
        under: 50,
      }),
    );
  }
  return figures;
};
