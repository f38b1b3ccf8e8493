import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, inject, onTestFinished, vi } from 'vitest';

const run = promisify(execFile);
const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const CACHE = resolve('node_modules/.cache/runbook-tests');
const HOUR_MS = 3_600_000;
const PATIENCE_MS = 30_000;

export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

/**
 * One Chromium for the test file. The function that it gives opens a page with cookies of its own, for one
 * test, which fails if a script throws there or breaks the content policy.
 */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    if (!findChromium()) await oncePerRun('chromium', installChromium);
    // Nothing but this machine has an address.
    const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'];
    browser = await chromium.launch({ executablePath: findChromium(), args });
  }, 10 * 60_000);
  afterAll(() => browser?.close());

  return async (options: BrowserContextOptions = {}): Promise<Page> => {
    const context = await browser.newContext({ locale: 'en-US', ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults: string[] = [];
    context.on('weberror', (fault) => faults.push(fault.error().message));
    context.on('console', (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context.newPage();
  };
}

/** The folder of the web app, which the first test file that asks for it builds. */
export function builtWebApp(): Promise<string> {
  return oncePerRun('web', (folder) =>
    run(process.execPath, ['node_modules/vite/bin/vite.js', 'build', '--outDir', folder], {
      env: { ...process.env, NODE_ENV: 'production' },
    }),
  );
}

/** What axe-core finds serious or critical on the page as it is now. */
export async function seriousViolations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ preload: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

async function installChromium() {
  const install = 'apt-get update && apt-get install -y --no-install-recommends chromium';
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  const [program, ...args] = [...asRoot, 'sh', '-c', install];
  await run(program!, args).catch((error) => {
    throw new Error(
      `The browser tests need one of ${NAMES.join(', ')} on PATH. Install it, and run them again. ` +
        `Installing Debian's failed: ${error.message}`,
    );
  });
}

/** Test files are separate processes. The one that makes the folder does the work, and the others wait for it. */
async function oncePerRun(name: string, work: (folder: string) => Promise<unknown>): Promise<string> {
  const runId = createHash('sha256').update(inject('mongodbUri')).digest('hex').slice(0, 12);
  const folder = join(CACHE, `${name}-${runId}`);
  const outcome = join(folder, 'outcome.json');
  await mkdir(CACHE, { recursive: true });
  if (
    await mkdir(folder).then(
      () => true,
      () => false,
    )
  ) {
    const failure = await work(join(folder, 'made')).then(
      () => null,
      (error) => error.message,
    );
    await writeFile(outcome, JSON.stringify(failure));
    await removeOldRuns();
  }
  const failure = await vi.waitFor(async () => JSON.parse(await readFile(outcome, 'utf8')), 10 * 60_000);
  if (failure) throw new Error(failure);
  return join(folder, 'made');
}

async function removeOldRuns() {
  for (const name of await readdir(CACHE)) {
    const made = await stat(join(CACHE, name)).catch(() => undefined);
    if (made && made.mtimeMs < Date.now() - HOUR_MS)
      await rm(join(CACHE, name), { recursive: true, force: true });
  }
}
