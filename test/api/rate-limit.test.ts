import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { FAILURES, limitRates } from '../../src/api/rate-limit.ts';
import { listen } from '../../src/api/server.ts';
import { startBot } from '../support/bot.ts';

test('past its rate a token gets 429 and is told how long to wait, while another goes on', async () => {
  let now = 0;
  const server = await listen('127.0.0.1', 0);
  onTestFinished(server.close);
  const limits = limitRates(() => now, 'en');
  server.serve(express().use(limits, (_request, response) => response.end()));
  const call = (authorization: string) => fetch(`${server.url}/mcp`, { headers: { authorization } });

  for (let count = 0; count < 200; count++) expect((await call('Bearer one')).status).toBe(200);
  const refused = await call('bearer   one');
  expect(refused.headers.get('content-type')).toContain('application/problem+json');
  expect(refused.headers.get('retry-after')).toBe('1');
  expect(await refused.json()).toMatchObject({ status: 429, code: 'api.tooManyRequests' });
  expect((await call('Bearer two')).status).toBe(200);
  now += 1000;
  expect((await call('Bearer one')).status).toBe(200);
});

test('an address that keeps failing is held off, but not a token that has worked, nor another address', async () => {
  const bot = await startBot({ env: { RUNBOOK_PROXIES: '1' } });
  onTestFinished(bot.stop);
  const from = (address: string) => ({ 'x-forwarded-for': address });
  const signIn = (address: string) => bot.client(from(address)).post('/session', { token: 'wrong' });
  await bot.admin.get('/me');

  await Promise.all(Array.from({ length: FAILURES.burst }, () => signIn('192.0.2.1')));
  await expect
    .poll(async () =>
      (await Promise.all([1, 2, 3, 4].map(() => signIn('made-up, 192.0.2.1')))).map(({ body }) => body.code),
    )
    .toContain('api.tooManyFailures');
  expect((await bot.admin.get('/me', from('192.0.2.1'))).status).toBe(200);
  expect((await signIn('192.0.2.2')).status).toBe(401);
});
