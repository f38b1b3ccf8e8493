import type { JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { isSafeToRepeat } from '../../definition/effects.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import type { Outcome } from '../../engine/task.ts';
import { type Message, msg } from '../../text/message.ts';
import { outcomeWithExtracts } from '../extract.ts';
import type { Exchange, ReplyHead } from './exchange.ts';
import { type Mask, maskJson } from './mask.ts';
import { headersOf, readBody, replyTooLarge } from './reply.ts';

type HttpStep = StepOf<'http'>;

/** Messages name only the origin: the path of a webhook is often its password. */
export function outcomeOf(result: Exchange, step: HttpStep, origin: string, mask: Mask | undefined): Outcome {
  if (result.end === 'stopped') return { kind: 'stopped', mayBeRunning: result.sent };
  const { head } = result;
  const output = head && headOutput(head, mask);
  const badStatus = head && statusError(head, step, origin);
  // A bad status is an ordinary failure whatever page came with it, so that polls and retries go on.
  const withoutBody = (reason: Message): Outcome => ({
    kind: 'failed',
    error: badStatus ?? reason,
    output,
    permanent: !badStatus,
  });
  if (result.end === 'too_large') return withoutBody(replyTooLarge);
  if (result.end === 'answered') {
    try {
      const read = readBody(result.head, result.body);
      const body = mask ? maskJson(read, mask) : read;
      return outcomeWithExtracts({ ...output, body }, step.extract, body, badStatus);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return withoutBody(error.reason);
    }
  }
  if (result.end === 'error' && result.cause instanceof Refusal) throw result.cause;
  const reason =
    result.end === 'error' ? describe(result.cause) : msg('actions.timedOut', { seconds: step.timeout });
  if (!result.sent) return { kind: 'failed', error: msg('actions.notSent', { origin, reason }) };
  return isSafeToRepeat(step)
    ? { kind: 'failed', error: msg('actions.noReply', { origin, reason }), output }
    : { kind: 'unknown', error: msg('actions.sentWithoutReply', { origin, reason }), output };
}

function headOutput(head: ReplyHead, mask: Mask | undefined): JsonObject {
  const headers = headersOf(head);
  return { status_code: head.status, headers: mask ? maskJson(headers, mask) : headers };
}

function statusError({ status, headers }: ReplyHead, step: HttpStep, origin: string): Message | undefined {
  if (status < 300 || step.ok_statuses.includes(status)) return undefined;
  return msg(status < 400 && headers.location ? 'actions.redirected' : 'actions.badStatus', {
    origin,
    status,
  });
}

/** When every address of a host refuses, Node's error has a code and no message. */
function describe({ message, code }: NodeJS.ErrnoException): string {
  return message || String(code);
}
