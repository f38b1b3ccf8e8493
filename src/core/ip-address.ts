import { BlockList, isIP } from 'node:net';

/** `forbidden` is link-local or a cloud's metadata service, which not even the operator may allow. */
export type AddressClass = 'public' | 'private' | 'forbidden';

// Link-local, then the metadata services of Alibaba, Azure and Oracle that lie outside it.
const METADATA_IPV4 = { '169.254.0.0': 16, '100.100.100.200': 32, '168.63.129.16': 32, '192.0.0.192': 32 };
/** IPv6 forms that carry an IPv4 address. BlockList knows the mapped form by itself. */
const IPV4_CARRIERS = ['::', '::ffff:0:', '64:ff9b::'];
const FORBIDDEN = subnets([
  ...Object.entries(METADATA_IPV4).flatMap(([network, bits]) => [
    `${network}/${bits}`,
    ...IPV4_CARRIERS.map((prefix) => `${prefix}${network}/${96 + bits}`),
  ]),
  // Link-local, 6to4 of IPv4's link-local, AWS and Google.
  'fe80::/10',
  '2002:a9fe::/32',
  'fd00:ec2::/32',
  'fd20:ce::254/128',
]);
const GLOBAL_IPV6 = subnets(['2000::/3']);
const RESERVED = subnets([
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
  '2001::/23',
  '2001:db8::/32',
  '2002::/16',
  '3fff::/20',
]);

export function classifyAddress(address: string): AddressClass {
  const family = familyOf(address);
  if (!isIP(address) || address.includes('%') || FORBIDDEN.check(address, family)) return 'forbidden';
  if (family === 'ipv6' && !GLOBAL_IPV6.check(address, family)) return 'private';
  return RESERVED.check(address, family) ? 'private' : 'public';
}

function subnets(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [network = '', bits] = range.split('/');
    list.addSubnet(network, Number(bits), familyOf(network));
  }
  return list;
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return address.includes(':') ? 'ipv6' : 'ipv4';
}
