import { type Message, msg } from '../../text/message.ts';
import { isAccessDenied, isThrottled } from '../aws/errors.ts';
import { type Invocation, wasNotAccepted } from './api.ts';
import { type Host, obstacleOf } from './hosts.ts';
import type { Script } from './request.ts';
import { isHandedOver, pause, reasonOf, retrying, type Session } from './session.ts';
import { wrap } from './wrapper.ts';

/** How things ended on one instance. */
export type Ending =
  | { kind: 'exited'; invocation: Invocation }
  | { kind: 'failed' | 'unknown'; error: Message; invocation?: Invocation }
  | { kind: 'skipped' };

const FINAL = new Set(['Success', 'Failed', 'TimedOut', 'Cancelled']);
const SEARCHES = 8;
const CONFIRMATIONS = 8;

/** Sends the script to one instance, unless it may have been sent before, and follows it to its end. */
export async function runOnHost(
  session: Session,
  host: Host,
  script: Script,
  keep: () => Promise<void>,
): Promise<Ending> {
  const { instance, sentAt = session.clock() } = host;
  if (host.sentAt === undefined) {
    const error = obstacleOf(host);
    if (error) return { kind: 'failed', error };
    host.sentAt = sentAt;
    await keep();
    const unsent = await send(session, host, script, keep);
    if (unsent) delete host.sentAt;
    else await findCommands(session, [host]);
    await keep();
    if (unsent) return unsent;
  }
  const { commandId } = host;
  if (!commandId)
    return { kind: 'unknown', error: msg('ssm.notFound', { instance, comment: session.comment }) };
  return follow(session, instance, commandId, sentAt + session.timeoutSeconds * 1000);
}

/** Gives an ending only if the command certainly doesn't exist. A lost reply leaves the host without an id. */
async function send(
  session: Session,
  host: Host,
  script: Script,
  keep: () => Promise<void>,
): Promise<Ending | undefined> {
  if (session.signal.aborted) return { kind: 'skipped' };
  const { api, comment, timeoutSeconds } = session;
  const { instance, platform } = host;
  const wrapped = wrap(script, platform);
  try {
    const sendOnce = (): Promise<string> => api.send(instance, wrapped, comment, timeoutSeconds);
    // Keeping the receipt proves that the step is still ours, which it may not be after a pause.
    host.commandId = await retrying(session, isThrottled, sendOnce, keep);
  } catch (error) {
    if (wasNotAccepted(error)) {
      return { kind: 'failed', error: msg('ssm.notSent', { instance, reason: reasonOf(error) }) };
    }
  }
  return undefined;
}

/** Fills in the ids that these hosts lack. SSM lists a new command only after a while, so one look proves nothing. */
export async function findCommands(session: Session, hosts: readonly Host[]): Promise<void> {
  const missing = new Map(hosts.filter((host) => !host.commandId).map((host) => [host.instance, host]));
  const since = Math.min(...hosts.flatMap(({ sentAt }) => sentAt ?? []));
  async function look(): Promise<void> {
    for await (const { instance, commandId } of session.api.list(session.comment, since)) {
      const host = missing.get(instance);
      if (host) host.commandId = commandId;
      missing.delete(instance);
      if (missing.size === 0) return;
    }
  }
  for (let round = 0; missing.size > 0 && round < SEARCHES && !isHandedOver(session); round++) {
    await look().catch(() => undefined);
    if (missing.size > 0) await pause(session, round);
  }
}

async function follow(
  session: Session,
  instance: string,
  commandId: string,
  deadline: number,
): Promise<Ending> {
  const { api, clock, signal, timeoutSeconds: seconds } = session;
  const names = { instance, commandId };
  for (let round = 0; !signal.aborted; round++) {
    try {
      const invocation = await api.invocation(instance, commandId);
      if (isFinal(invocation)) return endingOf(invocation, instance, seconds);
    } catch (error) {
      // Anything else may pass: an outage, throttling, or an invocation that is not visible yet.
      if (isAccessDenied(error)) {
        return { kind: 'unknown', error: msg('ssm.cannotFollow', { ...names, reason: reasonOf(error) }) };
      }
    }
    if (clock() >= deadline) break;
    await pause(session, round);
  }
  const invocation = await cancel(session, instance, commandId);
  if (!invocation) return { kind: 'unknown', error: msg('ssm.mayBeRunning', { ...names, seconds }) };
  if (invocation.Status !== 'Cancelled') return endingOf(invocation, instance, seconds);
  return { kind: 'failed', error: msg('ssm.timedOut', { instance, seconds }), invocation };
}

/** A cancel is only a request. Gives the invocation if it was then seen to end. */
async function cancel(
  session: Session,
  instance: string,
  commandId: string,
): Promise<Invocation | undefined> {
  const { api } = session;
  let isRequested = false;
  for (let round = 0; round < CONFIRMATIONS && !isHandedOver(session); round++) {
    if (!isRequested) isRequested = await api.cancel(commandId).then(Boolean, () => false);
    const invocation = await api.invocation(instance, commandId).catch(() => undefined);
    if (invocation && isFinal(invocation)) return invocation;
    await pause(session, round);
  }
  return undefined;
}

function isFinal({ Status = 'Pending' }: Invocation): boolean {
  return FINAL.has(Status);
}

function endingOf(invocation: Invocation, instance: string, seconds: number): Ending {
  const { Status: status, StatusDetails: details = String(status), ResponseCode: code = -1 } = invocation;
  if ((status === 'Success' || status === 'Failed') && (code !== -1 || details === status)) {
    return { kind: 'exited', invocation };
  }
  // An agent that fell silent is reported this way even if the command did start.
  if (/delivery\s*timed\s*out/i.test(details)) {
    return { kind: 'unknown', error: msg('ssm.agentSilent', { instance }) };
  }
  const error =
    status === 'TimedOut'
      ? msg('ssm.timedOut', { instance, seconds })
      : msg('ssm.ended', { instance, details });
  return { kind: 'failed', error, invocation };
}
