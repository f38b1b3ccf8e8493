import { Refusal } from '../../core/refusal.ts';
import { isSafeToRepeat } from '../../definition/effects.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import type { Outcome } from '../../engine/task.ts';
import { msg } from '../../text/message.ts';
import type { Action } from '../action.ts';
import { outcomeWithExtracts } from '../extract.ts';
import { unlessAborted } from './abort.ts';
import { type AwsBudget, createAdmission } from './budget.ts';
import { prepareAwsRequest } from './check.ts';
import type { AwsClient, AwsClients } from './clients.ts';
import { describeError } from './errors.ts';
import { send } from './send.ts';

const STOPPED: Outcome = { kind: 'stopped', mayBeRunning: false };

export function createAwsAction({
  clients,
  budget,
}: {
  clients: AwsClients;
  budget: AwsBudget;
}): Action<StepOf<'aws'>, AwsConnection> {
  const admit = createAdmission(budget);

  return async (task, { connection, signal, keep }) => {
    const { step } = task;
    const mustNotRepeat = !task.rehearsal && !isSafeToRepeat(step);
    if (task.resumed && mustNotRepeat) {
      const reason = msg('aws.interrupted', { action: step.action });
      return { kind: 'unknown', error: msg('aws.outcomeUnknown', { reason }) };
    }
    if (signal.aborted) return STOPPED;

    const request = await prepareAwsRequest(step, task.scope, connection);
    if (task.rehearsal) return { kind: 'rehearsed' };
    const { service, action } = request.operation;

    let deadline = deadlineOf(step);
    let client: AwsClient;
    try {
      const inTime = AbortSignal.any([signal, deadline]);
      client = await unlessAborted(clients.client(service, connection, request.region), inTime);
      const account = await unlessAborted(clients.account(connection, request.region), inTime);
      await admit(account, task.isPoll, task.isPoll ? signal : inTime);
      // A poll's time in line is not held against it.
      if (task.isPoll) deadline = deadlineOf(step);
    } catch (error) {
      if (signal.aborted) return STOPPED;
      const reason =
        error instanceof Refusal ? error.reason : msg('aws.notSent', { action, cause: describeError(error) });
      return { kind: 'failed', error: reason };
    }

    // Signing in takes time, in which another process may have taken the run over. This rejects if one has.
    if (mustNotRepeat) await keep({ sending: action });
    const sent = await send(client, request, task, { cancel: signal, deadline });
    if (sent.kind !== 'answered') return sent;

    const { response, truncated } = sent;
    // Lambda answers 200 when the function itself has thrown.
    const { FunctionError: cause } = response;
    const error = typeof cause === 'string' ? msg('aws.functionFailed', { cause }) : undefined;
    return outcomeWithExtracts({ response, truncated }, step.extract, response, error);
  };
}

function deadlineOf({ timeout }: StepOf<'aws'>): AbortSignal {
  return AbortSignal.timeout(Math.ceil(timeout * 1000));
}
