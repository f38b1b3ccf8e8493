import type { Announcement } from '../delivery/index.ts';
import { channelFor } from '../services/triggers/channels.ts';
import type { PendingFiring, Verdict } from '../store/firings.ts';
import type { TriggerRecord } from '../store/triggers.ts';
import { type Trouble, troubleCard } from '../views/triggers/trouble.ts';
import { HOUR, type TriggerOptions, viewOf } from './options.ts';

/**
 * Tells people of the verdicts that have a reason, before those are stored. A trigger has one message an hour
 * for each outcome, which is updated in place; an incident has its own.
 */
export async function reportTrouble(
  options: TriggerOptions,
  trigger: TriggerRecord,
  verdicts: readonly [PendingFiring, Verdict][],
): Promise<void> {
  const since = Math.floor(options.clock() / HOUR) * HOUR;
  const reports = new Map<string, Trouble & { firing: PendingFiring }>();
  for (const [firing, { outcome, reason }] of verdicts) {
    if (!reason) continue;
    const { incident, facts } = firing.occasion;
    const key = `trigger:${trigger.name}:${incident ? firing.id : `${outcome}:${since}`}`;
    const earlier =
      reports.get(key)?.count ??
      (incident ? 0 : await options.firings.count({ trigger: trigger.id, outcomes: [outcome], since }));
    const label = facts.type === 'schedule' ? { time: firing.at } : firing.label;
    reports.set(key, { trigger: trigger.name, label, reason, count: earlier + 1, firing });
  }
  for (const [key, trouble] of reports) {
    await options.announce({
      key,
      project: trigger.project,
      to: await audienceOf(options, trigger, trouble.firing),
      card: (locale) => troubleCard(viewOf(options, locale), trouble),
      needsPerson: true,
    });
  }
}

async function audienceOf(
  options: TriggerOptions,
  { project, settings }: TriggerRecord,
  { occasion }: PendingFiring,
): Promise<Announcement['to']> {
  const channel = settings.channel
    ? await channelFor(options, project, settings.channel)
    : occasion.incident?.channel;
  if (channel) return { channel };
  const admins = await options.members.list(project, { roles: ['admin'], members: [] });
  return { people: admins.map(({ email }) => email) };
}
