import { BlockList, isIP, type LookupFunction } from 'node:net';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';

/** `forbidden` is link-local or a cloud's metadata service, which not even the operator may allow. */
export type AddressClass = 'public' | 'private' | 'forbidden';

const FORBIDDEN = subnets([
  '169.254.0.0/16',
  '100.100.100.200/32',
  'fe80::/10',
  'fd00:ec2::/32',
  'fd20:ce::254/128',
  '64:ff9b::a9fe:0/112',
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

/** What can be judged without the network. An address written in the URL is dialled with no lookup. */
export function assertOriginAllowed(url: URL, isListed: boolean): void {
  const literal = url.hostname.replace(/^\[|\]$/g, '');
  const refusal = isIP(literal) ? refusalOf(url.origin, literal, isListed) : undefined;
  if (refusal) throw refusal;
  if (url.protocol !== 'https:' && !isListed) {
    throw new Refusal('forbidden', msg('actions.plainHttp', { origin: url.origin }));
  }
}

/** The socket dials exactly what this answers, so a name can't change its address after the check. */
export function guardLookup(lookup: LookupFunction, isListed: boolean): LookupFunction {
  return (host, options, callback) =>
    lookup(host, options, (error, found, family) => {
      if (error) return callback(error, []);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      const refusal = addresses.map((address) => refusalOf(host, address, isListed)).find(Boolean);
      return refusal ? callback(refusal, []) : callback(null, found, family);
    });
}

function refusalOf(host: string, address: string, isListed: boolean): Refusal | undefined {
  const kind = classifyAddress(address);
  if (kind === 'public' || (kind === 'private' && isListed)) return undefined;
  const key = kind === 'private' ? 'actions.privateAddress' : 'actions.forbiddenAddress';
  return new Refusal('forbidden', msg(key, { host, address }));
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
