import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

const run = promisify(execFile);
const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const PATIENCE_MS = 30_000;

export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

/**
 * One Chromium for the test file. The function that it gives opens a page with cookies of its own, for one
 * test, which fails if a script throws there or breaks the content policy.
 */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    if (!findChromium()) await installChromium();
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
  const install =
    'command -v chromium || (apt-get update && apt-get install -y --no-install-recommends chromium)';
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '-n'];
  // Test files run side by side, and apt does not wait for another apt.
  const [program, ...args] = [...asRoot, 'flock', '/run/lock/runbook-chromium', 'sh', '-c', install];
  await run(program!, args).catch((error) => {
    throw new Error(
      `The browser tests need one of ${NAMES.join(', ')} on PATH. Install it, and run them again. ` +
        `Installing Debian's failed: ${error.message}`,
    );
  });
}
