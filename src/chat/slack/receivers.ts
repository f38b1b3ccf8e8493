import { setTimeout as sleep } from 'node:timers/promises';
import { ExpressReceiver, type Receiver, SocketModeReceiver } from '@slack/bolt';
import { WebAPIRateLimitedError } from '@slack/web-api';
import type { Router } from 'express';
import type { Log } from '../../core/log.ts';
import { within } from '../../core/within.ts';
import type { SlackSettings } from '../../settings.ts';
import { CALL_TIMEOUT_MS, clientOptions, sdkLogger } from './api.ts';
import { EVENTS_PATH } from './manifest.ts';

/** How Slack's deliveries reach the bot. */
export interface WayIn {
  receiver: Receiver;
  router?: Router;
  /** Settles with the first attempt to connect. Attempts go on until `close`, whatever its outcome. */
  open?(): Promise<void>;
  close?(): Promise<void>;
}

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 30_000;
/** A connection that ends sooner than this counts as a failed attempt. */
const STEADY_MS = 30_000;

export function createWayIn(settings: SlackSettings, log: Log, giveUpAfterMs: number): WayIn {
  const logger = sdkLogger(log);
  if (settings.appToken === undefined) {
    const receiver = new ExpressReceiver({
      signingSecret: settings.signingSecret,
      endpoints: EVENTS_PATH,
      unhandledRequestTimeoutMillis: giveUpAfterMs,
      logger,
    });
    return { receiver, router: receiver.router as Router };
  }
  const receiver = new SocketModeReceiver({
    appToken: settings.appToken,
    // Its errors are about one connection, and `keepConnected` warns of those that matter.
    logger: { ...logger, error: logger.info },
    installerOptions: { clientOptions: clientOptions(settings, log) },
    // The SDK's own reconnection ends in an unhandled rejection when Slack can't be reached.
    autoReconnectEnabled: false,
  });
  return { receiver, ...keepConnected(receiver.client, log) };
}

function keepConnected(client: SocketModeReceiver['client'], log: Log): Pick<WayIn, 'open' | 'close'> {
  const closing = new AbortController();
  const { signal } = closing;

  async function connect(): Promise<void> {
    if (await within(2 * CALL_TIMEOUT_MS, client.start().then(Boolean))) return;
    await client.disconnect();
    throw new Error('Slack did not greet the socket.');
  }

  async function reconnectForEver(first: Promise<void>): Promise<void> {
    let attempt = first;
    let delay = FIRST_DELAY_MS;
    while (true) {
      try {
        await attempt;
        const since = performance.now();
        await new Promise((resolve) => client.once('disconnected', resolve));
        if (performance.now() - since > STEADY_MS) delay = 0;
      } catch (err) {
        if (err instanceof WebAPIRateLimitedError) delay = Math.max(delay, err.retryAfter * 1000);
        // The first failure is the caller's to report.
        if (attempt !== first && !signal.aborted)
          log.warn({ err }, 'The socket to Slack could not be opened, and will be tried again.');
      }
      await sleep(delay, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      delay = Math.min(Math.max(delay * 2, FIRST_DELAY_MS), LONGEST_DELAY_MS);
      attempt = connect();
    }
  }

  return {
    open() {
      const first = connect();
      void reconnectForEver(first);
      return first;
    },
    close() {
      closing.abort();
      return client.disconnect();
    },
  };
}
