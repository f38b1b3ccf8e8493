import type { Channel, ChatService } from '../../core/address.ts';
import type { Problem } from '../../core/refusal.ts';
import { msg } from '../../text/message.ts';
import type { TriggerContext } from './context.ts';

type SetUp = Pick<TriggerContext, 'chatServices'>;

const PREFIXED = /^(slack|teams):\s*(.*)$/is;
const TEAMS_ID = /^19:/;
const SLACK_ID = /^[CDG][A-Z0-9_]+$/;

/** A name without a service is taken to be on the preferred one. */
function readChannel({ chatServices }: SetUp, project: string, written: string): Channel {
  const [, prefix, rest = written] = PREFIXED.exec(written) ?? [];
  const owner = TEAMS_ID.test(rest) ? 'teams' : SLACK_ID.test(rest) ? 'slack' : undefined;
  const service = (prefix?.toLowerCase() as ChatService | undefined) ?? owner ?? chatServices[0] ?? 'console';
  if (service === 'console' || written.toLowerCase() === 'console')
    return { service: 'console', id: project };
  return { service, id: owner ? rest : `#${rest.replace(/^[#＃]/, '')}` };
}

export function channelProblems(context: SetUp, project: string, written?: string): Problem[] {
  if (written === undefined || readChannel(context, project, written).id !== '#') return [];
  return [{ path: ['channel'], message: msg('triggers.badChannel') }];
}

/** No refusal, as the same files are applied to installations with and without that service. */
export function channelWarnings(context: SetUp, project: string, written?: string): Problem[] {
  if (written === undefined) return [];
  const { service } = readChannel(context, project, written);
  if (context.chatServices.includes(service)) return [];
  return [{ path: ['channel'], message: msg('triggers.serviceNotSetUp', { service }) }];
}

/** The channel that was written; else the first that is bound to the project; else the project's console. */
export async function channelFor(
  context: TriggerContext,
  project: string,
  written?: string,
): Promise<Channel> {
  const isSetUp = ({ service }: Channel): boolean => context.chatServices.includes(service);
  const named = written === undefined ? undefined : readChannel(context, project, written);
  if (named && isSetUp(named)) return named;
  return (await context.projects.channels(project)).find(isSetUp) ?? { service: 'console', id: project };
}
