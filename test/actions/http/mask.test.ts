import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMask, maskJson } from '../../../src/actions/http/mask.ts';
import { connectionOf } from './support.ts';

const maskOf = (fields) => createMask(connectionOf({ base_url: 'https://h.test', ...fields }));
const secrets = fc
  .string({ unit: fc.constantFrom(...'aZ9/+= "\\&%é障😀\n'), minLength: 8 })
  .map((middle) => `s${middle}t`);

test('a secret is hidden plain, URL-encoded and JSON-escaped', () => {
  const property = fc.property(secrets, (key) => {
    const spellings = [
      key,
      encodeURIComponent(key),
      encodeURIComponent(encodeURIComponent(key)),
      new URLSearchParams({ k: key }).toString().slice(2),
      JSON.stringify(key).slice(1, -1).replaceAll('/', '\\/'),
    ];
    expect(spellings.map(maskOf({ secrets: { key } }))).toEqual(spellings.map(() => '[masked]'));
  });
  fc.assert(property, { seed: 1 });
});

test('a secret is hidden in base64 wherever it starts', () => {
  const property = fc.property(
    secrets,
    fc.nat(2),
    fc.constantFrom('base64', 'base64url'),
    (key, offset, encoding) => {
      const encoded = Buffer.from(`${'>'.repeat(offset)}${key}<`).toString(encoding as BufferEncoding);
      expect(maskOf({ secrets: { key } })(encoded)).toMatch(/^.{0,3}\[masked\].{0,5}$/);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('the credentials inside a header are hidden, and harmless headers are not', () => {
  const mask = maskOf({
    headers: {
      A: 'Bearer tok-123',
      B: `Basic ${btoa('me:hunter2')}`,
      C: 'Token token=abcd1234',
      Accept: 'text/csv',
      V: '2',
    },
  });
  expect(mask('tok-123 hunter2 abcd1234 text/csv 2')).toBe('[masked] [masked] [masked] text/csv 2');
});

test('a secret that starts with another is hidden whole', () => {
  expect(maskOf({ secrets: { a: 'abcd', b: 'abcdefgh' } })('abcdefgh')).toBe('[masked]');
});

test('a secret as long as a certificate is hidden', () => {
  const key = Array.from({ length: 1000 }, (_, i) => `${i}/`).join('');
  expect(maskOf({ secrets: { key } })(key)).toMatch(/^(\[masked\])+$/);
});

test('keys and numbers are hidden too', () => {
  expect(maskJson({ 73915: [73915, 1] }, maskOf({ secrets: { pin: '73915' } }))).toEqual({
    '[masked]': ['[masked]', 1],
  });
});
