import type { Destination, RateRule, Transport } from '../../delivery/transport.ts';
import type { Channels } from './channels.ts';

// Short windows spread a minute's calls over the minute; a long one would be spent at once and leave cards stale.
const UPDATES = { key: 'slack:update', limit: 5, windowMs: 6200 };
const SEARCHES = { key: 'slack:find', limit: 4, windowMs: 6200 };
const POSTS = { key: 'slack:post', limit: 25, windowMs: 5000 };
/** Just under one a second, which leaves room for the post that is refused before the bot joins. */
const POSTS_IN_CHANNEL = { limit: 2, windowMs: 2600 };

export function slackRates(channels: Channels): Transport['rates'] {
  function conversation(to: Destination): string {
    if ('person' in to) return to.person;
    return 'under' in to ? to.under.channel : (channels.known(to.channel) ?? to.channel);
  }

  return (call): RateRule[] => {
    if ('update' in call) return [UPDATES];
    if ('find' in call) return [SEARCHES];
    return [{ key: `slack:post:${conversation(call.post)}`, ...POSTS_IN_CHANNEL }, POSTS];
  };
}
