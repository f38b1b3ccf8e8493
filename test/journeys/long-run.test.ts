import { expect, test } from 'vitest';
import { useStage } from './stage.ts';
import { BROKEN, post } from './steps.ts';

const stage = useStage(['slack-http', 'teams', 'console'], { locale: 'ja', rateLimits: true });

test("a 100-step run in Japanese keeps within each service's limits, and shows the steps that matter", async () => {
  const nameOf = (number: number) => `restart_the_web_server_number_${number}`;
  const steps = Array.from({ length: 100 }, (_, index) => post(nameOf(index + 1)));
  const follow = stage.rooms.map(async ({ start, jun }) => {
    const runbook = await stage.runbook(steps, { name: 'ウェブ層を一台ずつ再起動する'.repeat(10) });
    stage.target.on(runbook.path(nameOf(60)), BROKEN, {});
    const run = await start(runbook, '', jun);
    const { text } = await run.card('一時停止中');
    for (const number of [59, 60, 61]) expect(text).toContain(nameOf(number));
    expect(text).not.toContain(nameOf(30));
    await jun.presses(await run.thread('ステップが失敗', 'upstream is not ready'), 'リトライ');
    await run.card('完了', nameOf(100));
  });
  await Promise.all(follow);
});
