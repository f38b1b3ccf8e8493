import { hash } from 'node:crypto';
import type { JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { isReadOnlyAction } from '../../definition/aws/read-only.ts';
import { isSafeToRepeat } from '../../definition/effects.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import type { Outcome, Task } from '../../engine/task.ts';
import { type Message, msg } from '../../text/message.ts';
import { unlessAborted } from './abort.ts';
import type { AwsRequest } from './check.ts';
import type { AwsClient } from './clients.ts';
import { describeError, isRejection, neverConnected } from './errors.ts';
import type { Input } from './input.ts';
import { readPages } from './pages.ts';
import { readReply } from './reply.ts';

type Sent = { kind: 'answered'; response: JsonObject; truncated: boolean } | Outcome;

/** Sends a request once, and tells apart what surely did nothing from what may have taken effect. */
export async function send(
  client: AwsClient,
  request: AwsRequest,
  { step, key }: Task<StepOf<'aws'>>,
  { cancel, deadline }: { cancel: AbortSignal; deadline: AbortSignal },
): Promise<Sent> {
  const { operation } = request;
  const { action } = operation;
  const signal = AbortSignal.any([cancel, deadline]);
  let progress: 'unsent' | 'sent' | 'answered' = 'unsent';

  async function readPage(input: Input): Promise<JsonObject> {
    const command = new operation.Command(input);
    command.middlewareStack.add(
      (next) => (args) => {
        signal.throwIfAborted();
        progress = 'sent';
        return next(args);
      },
      { step: 'deserialize', priority: 'low' },
    );
    // The step's own deadline covers every page and body, so the client's shorter one is lifted.
    const reply = await client.send(command, { abortSignal: signal, requestTimeout: 0 });
    progress = 'answered';
    return readReply(reply, operation.output);
  }

  function explain(error: unknown): Outcome {
    if (cancel.aborted)
      return { kind: 'stopped', mayBeRunning: progress !== 'unsent' && !isReadOnlyAction(action) };
    if (error instanceof Refusal) {
      // An output, though empty, tells the engine that the action has taken effect.
      return {
        kind: 'failed',
        error: error.reason,
        ...(progress === 'answered' && { permanent: true, output: {} }),
      };
    }
    const cause = describeError(error);
    if (isRejection(error)) return { kind: 'failed', error: msg('aws.rejected', { action, cause }) };
    if (progress === 'unsent' || neverConnected(error))
      return { kind: 'failed', error: msg('aws.notSent', { action, cause }) };
    const reason: Message = deadline.aborted
      ? msg('aws.timedOut', { action, seconds: step.timeout })
      : msg('aws.noAnswer', { action, cause });
    if (isSafeToRepeat(step)) return { kind: 'failed', error: reason };
    return { kind: 'unknown', error: msg('aws.outcomeUnknown', { reason }) };
  }

  try {
    const follow = step.paginate && isReadOnlyAction(action);
    const pages = readPages(operation, withIdempotencyToken(request, key), follow, readPage);
    return { kind: 'answered', ...(await unlessAborted(pages, signal)) };
  } catch (error) {
    return explain(error);
  }
}

/** The SDK would make up a random token. One made from the task lets AWS recognize a repeat after a crash. */
function withIdempotencyToken({ operation, input }: AwsRequest, key: string): Input {
  const [name] = [...operation.input.structIterator()].find(([, shape]) => shape.isIdempotencyToken()) ?? [];
  if (name === undefined) return input;
  const digest = hash('sha256', key);
  return { [name]: digest.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5'), ...input };
}
