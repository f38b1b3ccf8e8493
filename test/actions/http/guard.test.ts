import { expect, test } from 'vitest';
import { assertOriginAllowed, guardLookup } from '../../../src/actions/http/guard.ts';
import { classifyAddress } from '../../../src/core/ip-address.ts';

test.each(
  Object.entries({
    public: '8.8.8.8 172.32.0.1 100.128.0.1 223.255.255.255 2606:4700::1',
    private:
      '0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 172.31.0.1 192.168.0.1 224.0.0.1 :: ::1 ::7f00:1 ::ffff:8.8.8.8 fd12::1 2002:7f00:1:: 2001::1',
    forbidden:
      '169.254.169.254 169.254.170.2 ::ffff:a9fe:a9fe 64:ff9b::a9fe:a9fe fe80::1 fe80::1%eth0 fd00:ec2::254 100.100.100.200',
  }).flatMap(([kind, addresses]) => addresses.split(' ').map((address) => [address, kind])),
)('%s is %s', (address, kind) => {
  expect(classifyAddress(address)).toBe(kind);
});

test.each(['2130706433', '0x7f.1', '127.1', '[::ffff:127.0.0.1]'])(
  'loopback spelt %s is still private',
  (host) => {
    expect(() => assertOriginAllowed(new URL(`https://${host}`), false)).toThrow(/not a public address/);
  },
);

test('listing an origin allows plain HTTP and private addresses, but never link-local ones', () => {
  expect(() => assertOriginAllowed(new URL('http://h.test'), false)).toThrow(/not HTTPS/);
  expect(() => assertOriginAllowed(new URL('http://10.0.0.1'), true)).not.toThrow();
  expect(() => assertOriginAllowed(new URL('http://169.254.0.1'), true)).toThrow(/link-local/);
});

test.each([
  [['8.8.8.8'], false, undefined],
  [['8.8.8.8', '10.0.0.1'], false, 'actions.privateAddress'],
  [['10.0.0.1'], true, undefined],
  [['10.0.0.1', '169.254.0.1'], true, 'actions.forbiddenAddress'],
])(
  'a name that resolves to %j (listed: %s) is judged by its worst address',
  async (addresses, isListed, key) => {
    const found = addresses.map((address) => ({ address, family: 4 }));
    const lookup = guardLookup((_host, _options, answer) => answer(null, found), isListed);
    const error: any = await new Promise((resolve) => lookup('h.test', { all: true }, resolve));
    expect(error?.reason.key).toBe(key);
  },
);
