import { isIP, type LookupFunction } from 'node:net';
import { LRUCache } from 'lru-cache';
import { type AddressClass, classifyAddress } from '../../core/ip-address.ts';
import { Refusal } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';

/** An address written in a URL is judged at every request, and Node's block lists are slow. */
const classes = new LRUCache<string, AddressClass>({
  max: 1000,
  memoMethod: (address) => classifyAddress(address),
});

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
  const kind = classes.memo(address);
  if (kind === 'public' || (kind === 'private' && isListed)) return undefined;
  const key = kind === 'private' ? 'actions.privateAddress' : 'actions.forbiddenAddress';
  return new Refusal('forbidden', msg(key, { host, address }));
}
