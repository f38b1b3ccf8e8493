import { createHmac } from 'node:crypto';
import { lookup } from 'node:dns';
import { Agent } from 'undici';
import { exchange } from '../actions/http/exchange.ts';
import { assertOriginAllowed, guardLookup } from '../actions/http/guard.ts';
import { Refusal } from '../core/refusal.ts';
import { idIn } from '../store/id-in.ts';
import type { TriggerRecord } from '../store/triggers.ts';
import { type Message, msg } from '../text/message.ts';
import { inTurn } from './firings.ts';
import { type Handover, MINUTE, type TriggerOptions } from './options.ts';
import { reportTrouble } from './trouble.ts';

const TIMEOUT_SECONDS = 10;
const RETRY_SECONDS = [5, 30, 120, 300];
const AT_ONCE = 10;

interface Miss {
  cause: Message | string;
  isFinal: boolean;
}

/** Sends each handover that is due. One whose reply was lost is sent again, under the same delivery id. */
export async function sendHandovers(options: TriggerOptions, closing: AbortSignal): Promise<void> {
  const { handovers, clock } = options;
  const sending = new Set<Promise<void>>();
  try {
    while (!closing.aborted) {
      const claimed = await handovers.claim(clock(), clock() + MINUTE);
      if (!claimed) break;
      const attempt = attemptHandover(options, claimed.task, claimed.attempt, closing)
        .catch((err: unknown) =>
          options.log[closing.aborted ? 'debug' : 'error']({ err }, 'An incident could not be handed over'),
        )
        .finally(() => sending.delete(attempt));
      if (sending.add(attempt).size >= AT_ONCE) await Promise.race(sending);
    }
  } finally {
    await Promise.all(sending);
  }
}

async function attemptHandover(
  options: TriggerOptions,
  handover: Handover,
  attempt: number,
  closing: AbortSignal,
): Promise<void> {
  const trigger = await options.triggers.get(handover.trigger);
  const miss = trigger && (await post(options, trigger.project, handover, closing).catch(refused));
  if (trigger && miss) {
    const delay = closing.aborted ? 0 : miss.isFinal ? undefined : RETRY_SECONDS[attempt - 1];
    if (delay !== undefined)
      return options.handovers.postpone(handover.firing, options.clock() + delay * 1000);
    await giveUp(options, trigger, handover, miss);
  }
  await options.handovers.remove(handover.firing);
}

async function post(
  { agents, allowedOrigins, clock }: TriggerOptions,
  project: string,
  { agent: name, firing, body }: Handover,
  closing: AbortSignal,
): Promise<Miss | undefined> {
  const agent = await agents.get(idIn(project, name));
  if (!agent?.settings.webhook_url) throw new Refusal('conflict', msg('agents.noWebhook', { name }));
  const secret = agents.secretOf(agent);
  if (!secret) throw new Refusal('conflict', msg('triggers.secretUnreadable', { name }));
  const url = new URL(agent.settings.webhook_url);
  const isListed = allowedOrigins.some((origin) => new URL(origin).origin === url.origin);
  assertOriginAllowed(url, isListed);

  const timestamp = String(Math.floor(clock() / 1000));
  const headers = new Map([
    ['content-type', 'application/json'],
    ['x-runbook-delivery', firing],
    ['x-runbook-timestamp', timestamp],
    [
      'x-runbook-signature',
      `v1=${createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex')}`,
    ],
  ]);
  const dispatcher = new Agent({ connect: { lookup: guardLookup(lookup, isListed) } });
  const request = { method: 'POST', url, headers, body: Buffer.from(body) } as const;
  const result = await exchange(dispatcher, request, TIMEOUT_SECONDS, closing).finally(() =>
    dispatcher.destroy(),
  );

  const status = result.head?.status;
  if (status !== undefined) {
    const isFinal = status < 500 && status !== 408 && status !== 429;
    return status < 300 ? undefined : { cause: `HTTP ${status}`, isFinal };
  }
  if (result.end !== 'error')
    return { cause: msg('agents.noAnswer', { seconds: TIMEOUT_SECONDS }), isFinal: false };
  if (result.cause instanceof Refusal) throw result.cause;
  return { cause: (result.cause as NodeJS.ErrnoException).code ?? result.cause.message, isFinal: false };
}

function refused(error: unknown): Miss {
  if (error instanceof Refusal) return { cause: error.reason, isFinal: true };
  throw error;
}

function giveUp(
  options: TriggerOptions,
  trigger: TriggerRecord,
  handover: Handover,
  { cause }: Miss,
): Promise<void> {
  const verdict = {
    outcome: 'failed',
    reason: msg('agents.handoverFailed', { name: handover.agent, cause }),
  } as const;
  return inTurn(options, trigger.id, async () => {
    const firing = await options.firings.withOccasion(handover.firing);
    if (!firing) return;
    await reportTrouble(options, trigger, [[firing, verdict]]);
    await options.firings.settle(firing.id, verdict);
  });
}
