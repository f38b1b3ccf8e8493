import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createWatch } from '../../../src/chat/console/watch.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('the database is asked nothing once the last page has left', async () => {
  const position = vi.fn(async () => 1);
  const watch = createWatch({ position });
  const page = new AbortController();
  const waiting = watch.until(1, page.signal);
  await vi.advanceTimersByTimeAsync(1000);
  page.abort();
  await waiting;
  position.mockClear();
  watch.nudge();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(position).not.toHaveBeenCalled();
});

test('a wait ends by itself before a proxy would end it', async () => {
  const ended = vi.fn();
  void createWatch({ position: async () => 1 })
    .until(1, new AbortController().signal)
    .then(ended);
  await vi.advanceTimersByTimeAsync(29_000);
  expect(ended).toHaveBeenCalled();
});
