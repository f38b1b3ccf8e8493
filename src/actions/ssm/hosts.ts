import type { InstanceInformation } from '@aws-sdk/client-ssm';
import { Refusal } from '../../core/refusal.ts';
import { type Message, msg } from '../../text/message.ts';
import { isRefused } from './api.ts';
import { MAX_INSTANCES, type Selection } from './request.ts';
import { retrying, type Session } from './session.ts';
import type { Platform } from './wrapper.ts';

/** One instance of a task. The list of them is the task's receipt. */
export type Host = {
  instance: string;
  platform: Platform;
  /** Why nothing can be sent to it. */
  obstacle?: 'ssm.unmanaged' | 'ssm.offline' | 'ssm.notEc2';
  /** Stored before sending, so a host without it has certainly been sent nothing. */
  sentAt?: number;
  commandId?: string;
};

export async function resolveHosts(session: Session, selection: Selection): Promise<Host[]> {
  if ('ids' in selection && selection.ids.length === 0) return [];
  const filters =
    'ids' in selection
      ? [{ Key: 'InstanceIds', Values: selection.ids }]
      : selection.tags.map(([name, Values]) => ({ Key: `tag:${name}`, Values }));
  const described = await retrying(
    session,
    (error) => !isRefused(error),
    () => session.api.describe(filters, MAX_INSTANCES),
  );
  const byId = new Map(described.map((information) => [information.InstanceId ?? '', information]));
  const instances = 'ids' in selection ? selection.ids : [...byId.keys()].sort();
  if (instances.length > MAX_INSTANCES) {
    throw new Refusal('too_large', msg('ssm.tooManyMatches', { limit: MAX_INSTANCES }));
  }
  return instances.map((instance) => hostOf(instance, byId.get(instance)));
}

export function obstacleOf({ instance, obstacle }: Host): Message | undefined {
  return obstacle && msg(obstacle, { instance });
}

function hostOf(instance: string, information: InstanceInformation | undefined): Host {
  const platform = information?.PlatformType === 'Windows' ? 'windows' : 'unix';
  if (!information) return { instance, platform, obstacle: 'ssm.unmanaged' };
  if (information.ResourceType !== 'EC2Instance') return { instance, platform, obstacle: 'ssm.notEc2' };
  if (information.PingStatus !== 'Online') return { instance, platform, obstacle: 'ssm.offline' };
  return { instance, platform };
}
