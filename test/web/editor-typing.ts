import type { Page } from 'playwright-core';

/** As many steps as a runbook may have, each reading the one before it. */
export const LONG_RUNBOOK = [
  'name: Long',
  'slug: long',
  'steps:',
  ...Array.from({ length: 100 }, (_, index) =>
    [
      `  # Check number ${index}`,
      `  - name: check_${index}`,
      '    type: http',
      `    url: https://example.com/${index}`,
      '    headers: { Accept: application/json }',
      ...(index > 0 ? [`    if: steps.check_${index - 1}.status_code == 200`] : []),
      '    retries: 2',
    ].join('\n'),
  ),
].join('\n');

const WORDS = ['the-quick-brown-', 'fox-jumps-over-', 'the-lazy-dog-', 'and-runs-away'];

/**
 * Takes a page that shows the editor of `LONG_RUNBOOK`, and types there, pausing between words so that the checks
 * run too. Gives the milliseconds from each key to the end of the frame that shows it.
 */
export async function measureTyping(page: Page, view: 'Cards' | 'YAML'): Promise<number[]> {
  await page.getByRole('tab', { name: 'Steps' }).click();
  await page.getByRole('button', { name: view, exact: true }).click();
  if (view === 'Cards') await page.getByRole('button', { name: /^check_50 / }).click();
  await page.getByRole('textbox', { name: view === 'Cards' ? 'URL' : 'YAML' }).focus();
  await page.keyboard.press('End');
  const times = await page.evaluateHandle<number[]>(`(() => {
    const times = [];
    addEventListener('keydown', ({ timeStamp }) => {
      requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp)));
    }, true);
    return times;
  })()`);
  for (const word of WORDS) {
    await page.keyboard.type(word, { delay: 80 });
    await page.waitForTimeout(200);
  }
  return times.jsonValue();
}
