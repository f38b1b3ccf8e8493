import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { chromium } from 'playwright-core';
import { LONG_RUNBOOK, measureTyping } from '../../test/web/editor-typing.ts';
import { figure, percentile } from '../figure.ts';
import { startBot } from '../rig/bot.ts';
import { signIn } from '../rig/console.ts';
import { findProgram } from '../rig/program.ts';
import { ROOT, type Scenario } from '../rig/rig.ts';
import { startTarget } from '../rig/target.ts';

export const pages: Scenario = async (rig) => {
  const bot = await startBot(rig, await startTarget(rig));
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
