import { RE2JS } from 're2js';
import type { ChannelEvent } from '../core/channel-event.ts';
import { digestOf } from '../core/digest.ts';
import { normalSlug } from '../definition/slug.ts';
import type { TriggerRecord } from '../store/triggers.ts';
import { MINUTE, type TriggerOptions } from './options.ts';

const RETRY_MS = MINUTE / 2;
const ATTEMPTS = 120;
const WILDCARDS = new Map([
  ['*', '.*'],
  ['?', '.'],
]);

export function matchesPattern(pattern: string, name: string): boolean {
  const parts = [...normalSlug(pattern).replace(/^#/, '')].map(
    (part) => WILDCARDS.get(part) ?? RE2JS.quote(part),
  );
  return RE2JS.compile(parts.join('')).matches(normalSlug(name));
}

/**
 * Turns the stored channel events into firings: one for each channel and policy, whatever happens to it later.
 * False if there were none.
 */
export async function matchChannelEvents(options: TriggerOptions, closing: AbortSignal): Promise<boolean> {
  const { channelEvents, clock, log } = options;
  let hasMatched = false;
  while (!closing.aborted) {
    const claimed = await channelEvents.claim(clock(), clock() + RETRY_MS);
    if (!claimed) break;
    try {
      await match(options, claimed.task);
      hasMatched = true;
    } catch (err) {
      closing.throwIfAborted();
      const isLast = claimed.attempt >= ATTEMPTS;
      log[isLast ? 'error' : 'warn']({ err, event: claimed.task }, 'Could not look into a channel');
      if (!isLast) continue;
    }
    await channelEvents.remove(claimed.id);
  }
  return hasMatched;
}

async function match(options: TriggerOptions, event: ChannelEvent): Promise<void> {
  const { channel } = event;
  const [all, bound] = await Promise.all([
    options.triggers.incidentPolicies(),
    options.projects.boundTo(channel),
  ]);
  const policiesFor = (name: string | undefined): TriggerRecord[] =>
    all.filter(
      ({ project, settings }) =>
        settings.type === 'incident_channel' &&
        settings.enabled &&
        (bound ?? project) === project &&
        (name === undefined || matchesPattern(settings.pattern, name)),
    );
  // Most channels are no incident, and are not worth a call to their service.
  const facts = policiesFor(event.name).length > 0 && (await options.describeChannel(event));
  if (!facts) return;
  const { name, email, ids } = facts;
  await Promise.all(
    policiesFor(name).map(({ id }) =>
      options.firings.add({
        id: digestOf(id, channel.service, channel.id),
        trigger: id,
        at: options.clock(),
        label: `#${name}`,
        outcome: 'pending',
        occasion: {
          facts: { type: 'incident_channel', channel: { id: channel.id, name } },
          incident: { channel, email, ids },
        },
      }),
    ),
  );
}
