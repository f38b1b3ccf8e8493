import { lookup as systemLookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { Agent } from 'undici';
import { isSafeToRepeat } from '../../definition/effects.ts';
import type { HttpConnection } from '../../definition/schema/connection.ts';
import type { StepOf } from '../../definition/schema/steps.ts';
import type { Outcome, Task } from '../../engine/task.ts';
import { msg } from '../../text/message.ts';
import type { Action, ActionContext } from '../action.ts';
import { exchange } from './exchange.ts';
import { assertOriginAllowed, guardLookup } from './guard.ts';
import { createMask, type Mask, maskError, maskMessage } from './mask.ts';
import { outcomeOf } from './outcome.ts';
import { renderHttpRequest } from './request.ts';

interface HttpOptions {
  /** Origins that may be private or plain HTTP. */
  allowedOrigins: readonly string[];
  lookup?: LookupFunction;
}

export interface HttpAction {
  perform: Action<StepOf<'http'>, HttpConnection | undefined>;
  close(): Promise<void>;
}

export function createHttpAction({ allowedOrigins, lookup = systemLookup }: HttpOptions): HttpAction {
  const listed = new Set(allowedOrigins.map((origin) => new URL(origin).origin));
  // The step's timeout covers the whole call, so undici's timers for its parts are off.
  const agentFor = (isListed: boolean): Agent =>
    new Agent({ headersTimeout: 0, bodyTimeout: 0, connect: { lookup: guardLookup(lookup, isListed) } });
  const listedAgent = agentFor(true);
  const publicAgent = agentFor(false);

  async function call(
    { step, scope, rehearsal, resumed }: Task<StepOf<'http'>>,
    { connection, signal }: ActionContext<HttpConnection | undefined>,
    mask?: Mask,
  ): Promise<Outcome> {
    if (signal.aborted) return { kind: 'stopped', mayBeRunning: resumed && !rehearsal };
    const request = renderHttpRequest(step, scope, connection);
    const { origin } = request.url;
    const isListed = listed.has(origin);
    assertOriginAllowed(request.url, isListed);
    if (rehearsal) return { kind: 'rehearsed' };
    if (resumed && !isSafeToRepeat(step)) {
      const error = msg('actions.sentWithoutReply', { origin, reason: msg('actions.interrupted') });
      return { kind: 'unknown', error };
    }
    const result = await exchange(isListed ? listedAgent : publicAgent, request, step.timeout, signal);
    return outcomeOf(result, step, origin, mask);
  }

  return {
    async perform(task, context) {
      if (!context.connection) return call(task, context);
      const mask = createMask(context.connection);
      try {
        const outcome = await call(task, context, mask);
        return 'error' in outcome ? { ...outcome, error: maskMessage(outcome.error, mask) } : outcome;
      } catch (error) {
        throw maskError(error, mask);
      }
    },
    async close() {
      await Promise.all([listedAgent.destroy(), publicAgent.destroy()]);
    },
  };
}
