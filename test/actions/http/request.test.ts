import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderHttpRequest } from '../../../src/actions/http/request.ts';
import { connectionOf, stepOf } from './support.ts';

const render = (fields, names = {}, connection?) =>
  renderHttpRequest(stepOf({ url: 'https://h.test', ...fields }), { names, now: 0 }, connection);
const href = (url, x?, connection?) => render({ url }, { x }, connection).url.href;
const anyText = fc.string({ unit: fc.constantFrom(...'ab/\\?#&=%+."\' \n:@{}障', '%2e', '{{ 1 }}') });

describe('the url', () => {
  test.each([
    ['https://h.test/u/{{ x }}/off', 'a/b?c#d', 'https://h.test/u/a%2Fb%3Fc%23d/off'],
    ['https://h.test/?q={{ x }}', 'a&admin=1', 'https://h.test/?q=a%26admin%3D1'],
    ['https://h.test/{{ x | urlencode }}', 'a b/c', 'https://h.test/a%20b%2Fc'],
    ['https://h.test/?{{ x | urlencode }}', { a: 1, b: 'c d' }, 'https://h.test/?a=1&b=c+d'],
    ['https://h.test/{{ x | safe }}', 'a/b', 'https://h.test/a/b'],
    ['https://{{ x }}/health', 'web-1.test:8443\n', 'https://web-1.test:8443/health'],
    ['{{ x }}/health', 'https://h.test/v1', 'https://h.test/v1/health'],
  ])('%s takes %j as text', (url, x, expected) => {
    expect(href(url, x)).toBe(expected);
  });

  test.each([
    ['https://h.test/a/{{ x }}/b', '..', /"\.\." segment/],
    ['https://h.test/a/.{{ x }}', '.', /"\.\." segment/],
    ['https://{{ x }}.h.test/', 'other.test/', /host part/],
    ['https://{{ x }}.h.test/', 'other.test#', /host part/],
    ['https://h.test{{ x }}', '@other.test', /host part/],
    ['https://{{ x }}/health', '', /not a web address/],
    ['{{ x }}', 'https://me:pw@h.test', /user name or password/],
    ['{{ x }}', 'file:///etc/hosts', /not a web address/],
    ['/health', '', /not a web address/],
  ])('%s refuses %j', (url, x, reason) => {
    expect(() => href(url, x)).toThrow(reason);
  });

  test('any value is one segment or one parameter', () => {
    const property = fc.property(anyText, (x) => {
      const { url } = render(
        { url: 'https://h.test/a/-{{ x }}/b?q={{ x }}', query: { r: '{{ x }}' } },
        { x },
      );
      expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'a', `-${x}`, 'b']);
      expect([...url.searchParams].flat()).toEqual(['q', x, 'r', x]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("a loop's item is a value too", () => {
    const scope = { names: { item: 'a/b' }, now: 0, placeholders: { item: 'a/b' } };
    expect(renderHttpRequest(stepOf({ url: 'https://h.test/{item}' }), scope, undefined).url.pathname).toBe(
      '/a%2Fb',
    );
  });

  test('a list in the query repeats its name', () => {
    expect(render({ query: { id: '{{ x }}', all: true } }, { x: [1, 2] }).url.search).toBe(
      '?id=1&id=2&all=true',
    );
  });
});

describe('with a connection', () => {
  const api = connectionOf({
    base_url: 'https://h.test/v2/',
    headers: { Authorization: 'Bearer abcdef', Accept: 'text/plain' },
    secrets: { key: 'k/1' },
  });

  test.each([
    ['/a', 'https://h.test/v2/a'],
    ['a?b=1', 'https://h.test/v2/a?b=1'],
    ['@other.test', 'https://h.test/v2/@other.test'],
    ['https://h.test/v2/a?page=2', 'https://h.test/v2/a?page=2'],
  ])('%s lies under the base', (x, expected) => {
    expect(href('{{ x }}', x, api)).toBe(expected);
  });

  test.each([
    'https://other.test/v2/',
    '//other.test',
    'https://h.test/v22',
    'http://h.test/v2',
    '../a',
    '/%2E%2e/a',
    '.\t./a',
  ])('%j is refused', (x) => {
    expect(() => href('{{ x }}', x, api)).toThrow(/base_url|segment/);
  });

  test('secrets exist only there', () => {
    expect(href('/{{ secrets.key }}', '', api)).toBe('https://h.test/v2/k%2F1');
    expect(() => href('https://h.test/{{ secrets.key }}')).toThrow(/secrets/);
  });

  test('a step may choose the form of the reply, but not who it signs in as', () => {
    expect(render({ url: '/', headers: { accept: 'a/b' } }, {}, api).headers.get('accept')).toBe('a/b');
    expect(() => render({ url: '/', headers: { authorization: 'x' } }, {}, api)).toThrow(/already sets/);
  });
});

describe('headers', () => {
  test.each([
    [{ 'X-A': 'a\r\nX-B: 1' }, /X-A has a line break/],
    [{ 'X-A': '障害' }, /outside Latin-1/],
    [{ 'X A': '1' }, /can't be a header's name/],
    [{ Host: 'other.test' }, /set when the request is sent/],
    [{ 'X-A': 'a'.repeat(70_000) }, /limit is 65,536/],
  ])('a bad one is refused with its cause (%#)', (headers, reason) => {
    expect(() => render({ headers })).toThrow(reason);
  });
});

describe('the body', () => {
  const form = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const sent = (body, x?, headers = {}) => {
    const request = render({ method: 'POST', body, headers }, { x });
    return { type: request.headers.get('content-type'), text: String(request.body) };
  };

  test.each([
    [{ n: '{{ x }}' }, 5, 'application/json', '{"n":5}'],
    ['{{ x }}', { a: [1] }, 'application/json', '{"a":[1]}'],
    ['{{ x | tojson }}', { a: 1 }, 'application/json', '{"a": 1}'],
    ['{"on": {{ x }}}', true, 'application/json', '{"on": true}'],
    ['{"n": {{ x }}}', '1, "admin": true', 'application/json', '{"n": "1, \\"admin\\": true"}'],
    ['[{% for v in x %}"{{ v }}"{% endfor %}]', ['a","b'], 'application/json', '["a\\",\\"b"]'],
    ['{ {% if x %}"a": "{{ x }}"{% endif %} }', '"', 'application/json', '{ "a": "\\"" }'],
    ['[{{ x }}] "down"', '"', 'text/plain; charset=utf-8', '["] "down"'],
    ['down: {{ x }}', '"a"', 'text/plain; charset=utf-8', 'down: "a"'],
  ])('%j with %j goes as %s', (body, x, type, text) => {
    expect(sent(body, x)).toEqual({ type, text });
  });

  test('any value stays one value in JSON text and in a form', () => {
    const property = fc.property(anyText, (x) => {
      expect(JSON.parse(sent('{"a": "\\"{{ x }}", "b": {{ x | tojson }}}', x).text)).toEqual({
        a: `"${x}`,
        b: x,
      });
      for (const body of ['a={{ x }}', 'a={{ x | urlencode }}', { a: '{{ x }}' }]) {
        expect([...new URLSearchParams(sent(body, x, form).text)]).toEqual([['a', x]]);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  test('a list printed into JSON text asks for tojson', () => {
    expect(() => sent('{"a": {{ x }}}', ['a'])).toThrow(/tojson/);
  });

  test('it may be as large as the limit and no larger', () => {
    expect(sent('x'.repeat(2 ** 20)).text).toHaveLength(2 ** 20);
    expect(() => sent('x'.repeat(2 ** 20 + 1))).toThrow(/1,048,577 bytes, and the limit is 1,048,576/);
  });
});
