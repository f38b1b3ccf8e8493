import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { figure, median } from '../figure.ts';
import { range, sample, timed } from '../measure.ts';
import { startBot } from '../rig/bot.ts';
import { CLI, ROOT, type Scenario } from '../rig/rig.ts';
import { startTarget } from '../rig/target.ts';

const SAVES = { warmUp: 100, count: 100 };

export const apply: Scenario = async (rig) => {
  const bot = await startBot(rig, await startTarget(rig));
  const actions = ['ssm:SendCommand', 'elasticloadbalancing:*'];
  await bot.api.put('connections/prod', { type: 'aws', region: 'eu-west-1', actions });
  await bot.addRunbook('page-on-call', [{ name: 'page', type: 'notify', message: 'Come and look.' }]);
  const { token } = await bot.api.post('tokens', { name: 'bench' });
  const example = readFileSync(join(ROOT, 'examples/rolling-restart.yaml'), 'utf8');
  const copy = (slug: string) => example.replace(/^slug:.*/m, `slug: ${slug}`);

  const timeToSave = async (prefix: string) => {
    const save = (slug: string) => timed(() => bot.api.put(`runbooks/${slug}`, copy(slug)));
    return median(await sample(SAVES, (index) => save(`${prefix}-${index}`)));
  };
  /** Writes a folder, and gives what times one `apply` of it. */
  function folderOf(slugs: string[]) {
    const cwd = rig.folder();
    for (const slug of slugs) writeFileSync(join(cwd, `${slug}.yaml`), copy(slug));
    const place = { cwd, env: { RUNBOOK_URL: bot.url, RUNBOOK_TOKEN: token }, maxBuffer: Infinity };
    return () => timed(() => promisify(execFile)(process.execPath, [CLI, 'apply', '.'], place));
  }

  const early = await timeToSave('early');
  const applyMany = folderOf(range(500).map((index) => `restart-${index}`));
  const [first, again] = [await applyMany(), await applyMany()];
  const one = await sample({ warmUp: 1, count: 3 }, (index) => folderOf([`one-${index}`])());
  return [
    figure('`runbook apply`, one new file', median(one), 'ms', { under: 1000 }),
    figure('`runbook apply`, 500 new files', first, 'ms'),
    figure('`runbook apply`, 500 unchanged files', again, 'ms', { under: 5000 }),
    figure('A save among 100 to 200 runbooks, p50', early, 'ms'),
    figure('A save among 800 to 900 runbooks, p50', await timeToSave('late'), 'ms'),
  ];
};
