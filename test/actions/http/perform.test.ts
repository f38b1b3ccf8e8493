import { inspect } from 'node:util';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createHttpAction, type HttpAction } from '../../../src/actions/http/index.ts';
import { translate } from '../../../src/text/translate.ts';
import { type HttpTarget, startHttpTarget } from '../../fakes/http-target.ts';
import { connectionOf, stepOf } from './support.ts';

let target: HttpTarget;
let action: HttpAction;

beforeEach(async () => {
  target = await startHttpTarget();
  action = createHttpAction({ allowedOrigins: [`${target.origin}/`] });
});
afterEach(async () => {
  vi.useRealTimers();
  await action.close();
  await target.close();
});

async function perform(
  fields = {},
  { connection, signal = new AbortController().signal, ...task }: any = {},
) {
  const step = stepOf({ url: `${target.origin}/a`, ...fields });
  const outcome: any = await action.perform(
    {
      step,
      scope: { names: {}, now: 0 },
      key: 'k',
      sentAt: 0,
      rehearsal: false,
      isPoll: false,
      resumed: false,
      ...task,
    },
    { connection, signal, keep: async () => {} },
  );
  return { ...outcome, said: outcome.error && translate(outcome.error, 'en') };
}

describe('a reply', () => {
  test('gives its status, headers, parsed body and extracts', async () => {
    target.on('/a', { status: 201, headers: { 'X-Id': ['1', '2'] }, body: { state: 'ok' } });
    expect(await perform({ method: 'PUT', body: { n: 1 }, extract: { state: '$.state' } })).toMatchObject({
      kind: 'completed',
      output: { status_code: 201, headers: { 'x-id': '1, 2' }, body: { state: 'ok' }, state: 'ok' },
    });
    expect(target.requests).toMatchObject([
      { method: 'PUT', body: '{"n":1}', headers: { 'content-type': 'application/json' } },
    ]);
  });

  test('outside 2xx fails and keeps its output, unless the status is listed', async () => {
    target.on('/a', { status: 503, body: { state: 'down' } }, { status: 503 }, { status: 200 });
    const failed = await perform({ extract: { state: '$.state' } });
    expect(failed).toMatchObject({ kind: 'failed', output: { status_code: 503, state: 'down' } });
    expect(failed.permanent).toBeFalsy();
    expect((await perform({ ok_statuses: [503] })).kind).toBe('completed');
    expect((await perform({ ok_statuses: [503] })).kind).toBe('completed');
  });

  test('that redirects is not followed', async () => {
    target.on('/a', { status: 302, headers: { location: '/b' } });
    expect((await perform()).said).toMatch(/redirects are not followed/);
    expect(target.requests).toHaveLength(1);
  });

  test.each([
    [{ 'content-encoding': 'gzip' }, gzipSync('障害'), '障害'],
    [{ 'content-encoding': 'br' }, brotliCompressSync('障害'), '障害'],
    [{ 'content-type': 'text/plain; charset=Shift_JIS' }, Buffer.from('8fe18a51', 'hex'), '障害'],
    [{ 'content-type': 'application/problem+json' }, '\uFEFF7', 7],
    [{ 'content-type': 'application/json' }, '{"cut', '{"cut'],
    [{}, '{"a":1}', { a: 1 }],
    [{}, '7', '7'],
  ])('with %j is decoded', async (headers, body, expected) => {
    target.on('/a', { headers, body });
    expect((await perform()).output.body).toEqual(expected);
  });

  test.each([
    ['plain', {}, (text) => text],
    ['compressed', { 'content-encoding': 'gzip' }, gzipSync],
  ])('may have 1 MiB, %s, and past that fails for good', async (_, headers, pack) => {
    target.on('/a', ...[2 ** 20, 2 ** 20 + 1].map((size) => ({ headers, body: pack('x'.repeat(size)) })));
    expect((await perform()).kind).toBe('completed');
    expect(await perform({ method: 'POST' })).toMatchObject({
      kind: 'failed',
      permanent: true,
      said: expect.stringContaining('1,048,576'),
      output: { status_code: 200 },
    });
  });

  test('that swells when stored fails for good', async () => {
    target.on('/a', { body: Buffer.alloc(2 ** 20) });
    expect(await perform()).toMatchObject({ kind: 'failed', permanent: true, output: { status_code: 200 } });
  });
});

test.each([
  ['is too large', { body: Buffer.alloc(2 ** 20 + 1) }],
  ['cannot be read', { headers: { 'content-encoding': 'gzip' }, body: 'down' }],
])('an error page that %s fails by its status, so that polls and retries go on', async (_, page) => {
  target.on('/a', { status: 503, ...page });
  expect(await perform()).toMatchObject({
    kind: 'failed',
    permanent: false,
    said: expect.stringContaining('status 503'),
    output: { status_code: 503 },
  });
});

test('calls share their connections', async () => {
  for (let i = 0; i < 10; i++) await perform();
  expect(new Set(target.requests.map(({ port }) => port)).size).toBeLessThan(4);
});

describe('with no reply', () => {
  test.each([
    [{}, 'failed'],
    [{ method: 'POST', idempotent: true }, 'failed'],
    [{ method: 'POST' }, 'unknown'],
    [{ method: 'DELETE' }, 'unknown'],
  ])('%j on a dropped connection is %s, and is sent once', async (fields, kind) => {
    target.on('/a', {}, 'drop');
    await perform();
    expect((await perform(fields)).kind).toBe(kind);
    expect(target.requests).toHaveLength(2);
  });

  test('a POST that times out is unknown', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const { arrived } = target.hold('/a');
    const outcome = perform({ method: 'POST', timeout: 5 });
    await arrived;
    vi.advanceTimersByTime(5000);
    expect(await outcome).toMatchObject({
      kind: 'unknown',
      said: expect.stringContaining('timed out after 5 sec'),
    });
  });

  test('a POST that could not connect has plainly failed', async () => {
    const lookup = (_host, _options, answer) => answer(new Error('no such host'));
    action = createHttpAction({ allowedOrigins: [], lookup });
    expect(await perform({ method: 'POST', url: 'https://localhost/' })).toMatchObject({
      kind: 'failed',
      said: expect.stringContaining('Nothing was sent'),
    });
  });

  test('after a crash only a safe request is sent again', async () => {
    expect((await perform({ method: 'POST' }, { resumed: true })).kind).toBe('unknown');
    expect((await perform({}, { resumed: true })).kind).toBe('completed');
    expect(target.requests.map(({ method }) => method)).toEqual(['GET']);
  });
});

describe('a cancel', () => {
  test('stops a request in flight', async () => {
    const cancel = new AbortController();
    const { arrived } = target.hold('/a');
    const outcome = perform({ method: 'POST' }, { signal: cancel.signal });
    await arrived;
    cancel.abort();
    expect(await outcome).toMatchObject({ kind: 'stopped', mayBeRunning: true });
  });

  test('while connecting means that nothing is sent', async () => {
    const cancel = new AbortController();
    const outcome = perform({ method: 'POST' }, { signal: cancel.signal });
    cancel.abort();
    expect(await outcome).toMatchObject({ kind: 'stopped', mayBeRunning: false });
    await perform();
    expect(target.requests.map(({ method }) => method)).toEqual(['GET']);
  });
});

test('a name that leads to a private address is reached only when its origin is listed', async () => {
  const url = target.origin.replace('127.0.0.1', 'localhost');
  const lookup = (_host, _options, answer) => answer(null, [{ address: '127.0.0.1', family: 4 }]);
  action = createHttpAction({ allowedOrigins: [url], lookup });
  await expect(perform({ url: url.replace('http', 'https') })).rejects.toThrow(
    /127.0.0.1, which is not a public/,
  );
  await expect(perform()).rejects.toThrow(/not a public address/);
  expect((await perform({ url })).kind).toBe('completed');
  expect(target.requests).toHaveLength(1);
});

test('a rehearsal checks the request and sends nothing', async () => {
  expect((await perform({ method: 'POST' }, { rehearsal: true })).kind).toBe('rehearsed');
  await expect(perform({ url: 'http://localhost/' }, { rehearsal: true })).rejects.toThrow(/not HTTPS/);
  expect(target.requests).toEqual([]);
});

describe("a connection's secrets", () => {
  const key = 'hunter2/+ "x"';
  const connection = () =>
    connectionOf({
      base_url: target.origin,
      headers: { Authorization: 'Bearer tok-12345' },
      secrets: { key },
    });

  test('are sent, and are masked when they come back, in extracts too', async () => {
    target.on('/a', ({ url, body, headers }) => ({
      status: 400,
      headers: { 'x-echo': url },
      body: { body, packed: btoa(key), token: headers.authorization!.slice(7) },
    }));
    const fields = {
      method: 'POST',
      url: '/a?k={{ secrets.key }}',
      body: ['{{ secrets.key }}'],
      extract: { token: '$.token' },
    };
    const { output } = await perform(fields, { connection: connection() });
    expect(target.requests[0]!.query.get('k')).toBe(key);
    expect(output).toMatchObject({
      headers: { 'x-echo': '/a?k=[masked]' },
      body: { body: '["[masked]"]', packed: '[masked]' },
      token: '[masked]',
    });
  });

  test('are masked in an error of an expression', async () => {
    const error = await perform({ url: '/{{ secrets[secrets.key] }}' }, { connection: connection() }).catch(
      (e) => e,
    );
    expect(error.name).toBe('ExpressionError');
    expect(inspect(error, { depth: null })).not.toContain('hunter2');
  });
});
