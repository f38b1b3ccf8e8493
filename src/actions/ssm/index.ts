import type { Clock } from '../../core/clock.ts';
import { Refusal } from '../../core/refusal.ts';
import { commandsDenial } from '../../definition/aws/policy.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import type { Outcome, Task } from '../../engine/task.ts';
import { ExpressionError } from '../../expression/index.ts';
import { type Message, msg } from '../../text/message.ts';
import type { Action, ActionContext } from '../action.ts';
import type { AwsClients } from '../aws/clients.ts';
import { openSsmApi } from './api.ts';
import { type Progress, runOnHosts } from './fleet.ts';
import { type Host, obstacleOf, resolveHosts } from './hosts.ts';
import { type CommandStep, renderScript, renderSelection, type Selection } from './request.ts';
import { fleetOutcome, nameHosts, resultsIn, resultsSoFar } from './results.ts';
import { type Backoff, defaultBackoff, isHandedOver, reasonOf, type Session } from './session.ts';

interface SsmOptions {
  clients: Pick<AwsClients, 'ssm'>;
  clock: Clock;
  backoff?: Backoff;
}

/** How long a cancelled task may take to stop its commands and see them end. */
const WIND_DOWN_MS = 5000;

export function createSsmAction({
  clients,
  clock,
  backoff = defaultBackoff,
}: SsmOptions): Action<CommandStep, AwsConnection> {
  async function perform(
    task: Task<CommandStep>,
    { connection, signal, keep }: ActionContext<AwsConnection>,
    progress: Progress,
  ): Promise<Outcome> {
    const { step } = task;
    const script = renderScript(step, task.scope);
    const denial = commandsDenial(connection);
    if (denial) return couldNotBegin(task, new Refusal('forbidden', denial));
    let session: Session;
    let hosts: Host[];
    try {
      const selection = renderSelection(step, task.scope);
      const api = await openSsmApi(await clients.ssm(connection));
      session = { api, clock, backoff, signal, comment: task.key, timeoutSeconds: step.timeout };
      hosts = await hostsOf(session, task, selection);
    } catch (error) {
      if (error instanceof ExpressionError) throw error;
      return task.rehearsal
        ? { kind: 'unreachable', error: whyNotChecked(error) }
        : couldNotBegin(task, error);
    }

    const earlier = resultsIn(task.previousOutput);
    if (hosts.length + earlier.length === 0) {
      return { kind: task.rehearsal ? 'unreachable' : 'failed', error: msg('ssm.noMatch') };
    }
    if (task.rehearsal) return rehearse(hosts);
    progress.hosts = hosts;
    await runOnHosts(session, step, script, progress, keep);
    const { verdicts } = progress;
    const [only] = verdicts.values();
    if (!signal.aborted) {
      return only && !step.targets ? only : fleetOutcome(hosts, verdicts, earlier, step.max_errors);
    }
    return { kind: 'stopped', mayBeRunning: [...verdicts.values()].some(({ kind }) => kind === 'unknown') };
  }

  return async (task, context) => {
    let mayBeRunning = task.resumed && !task.rehearsal;
    const { signal } = context;
    if (isHandedOver(context) || (signal.aborted && !mayBeRunning)) return { kind: 'stopped', mayBeRunning };
    const keep: typeof context.keep = (receipt) => {
      mayBeRunning = true;
      return context.keep(receipt);
    };
    const progress: Progress = { hosts: [], verdicts: new Map() };
    const outcome = await untilCutOff(perform(task, { ...context, keep }, progress), signal);
    if (outcome && !signal.aborted) return outcome;
    const stopped = outcome?.kind === 'stopped' ? outcome : ({ kind: 'stopped', mayBeRunning } as const);
    if (!task.step.targets || progress.hosts.length === 0) return stopped;
    return { ...stopped, output: resultsSoFar(progress, resultsIn(task.previousOutput)) };
  };
}

async function hostsOf(session: Session, task: Task<CommandStep>, selection: Selection): Promise<Host[]> {
  if (task.receipt) return (task.receipt as Host[]).map((host) => ({ ...host }));
  const earlier = resultsIn(task.previousOutput);
  const left = earlier.filter(({ status }) => status !== 'completed').map(({ instance }) => String(instance));
  const hosts = await resolveHosts(session, earlier.length > 0 ? { ids: left } : selection);
  // With no receipt to go by, a resumed task looks for its commands and sends none.
  return task.resumed ? hosts.map((host) => ({ ...host, sentAt: task.sentAt })) : hosts;
}

/** The earlier output is handed on, or the next retry would forget where the command has already worked. */
function couldNotBegin(
  { step, rehearsal, resumed, previousOutput }: Task<CommandStep>,
  cause: unknown,
): Outcome {
  const output = step.targets && previousOutput;
  if (resumed && !rehearsal)
    return { kind: 'unknown', error: msg('ssm.cannotReattach', { reason: reasonOf(cause) }), output };
  return { kind: 'failed', error: whyNotChecked(cause), output, permanent: cause instanceof Refusal };
}

function whyNotChecked(cause: unknown): Message {
  return cause instanceof Refusal ? cause.reason : msg('ssm.cannotCheck', { reason: reasonOf(cause) });
}

function rehearse(hosts: readonly Host[]): Outcome {
  const blocked = hosts.filter(({ obstacle }) => obstacle);
  const reason: Message | undefined = blocked.map(obstacleOf)[0];
  if (!reason) return { kind: 'rehearsed' };
  const error =
    blocked.length > 1 ? msg('ssm.fleetUnreachable', { names: nameHosts(blocked), reason }) : reason;
  return { kind: 'unreachable', error };
}

/** Stops waiting for the work at once on a handover, and a few seconds after a cancel. */
function untilCutOff(work: Promise<Outcome>, signal: AbortSignal): Promise<Outcome | undefined> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const windDown = (): void => {
      timer = setTimeout(resolve, isHandedOver({ signal }) ? 0 : WIND_DOWN_MS, undefined);
    };
    if (signal.aborted) windDown();
    else signal.addEventListener('abort', windDown);
    void work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', windDown);
    });
  });
}
