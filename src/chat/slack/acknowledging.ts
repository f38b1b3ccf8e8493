import { App, type AppOptions, type Context, type ReceiverEvent } from '@slack/bolt';
import type { Log } from '../../core/log.ts';
import type { Pending } from '../../core/pending.ts';

/** Tells Slack that a delivery is in safe hands. Only the first call counts, and none rejects. */
export type Acknowledge = (response?: unknown) => Promise<void>;

/** For a listener that has stored what it must, and has slower things still to do. */
export function acknowledgerIn(context: Context): Acknowledge {
  return context.acknowledge;
}

/**
 * Bolt acknowledges an event before any listener has seen it, so a crash would lose it unnoticed. This app
 * acknowledges a delivery when its listener says so, or else has ended well. Left unacknowledged, an event is
 * sent again, and a command or a press shows as failed.
 */
export function createAcknowledgingApp(options: AppOptions, pending: Pending, log: Log): App {
  class AcknowledgingApp extends App {
    override processEvent(delivery: ReceiverEvent): Promise<void> {
      let sent: Promise<void> | undefined;
      const acknowledge: Acknowledge = (response) =>
        (sent ??= delivery
          .ack(response)
          .catch((err: unknown) => log.warn({ err }, 'A delivery from Slack could not be acknowledged.')));
      const ack = delivery.body.event ? () => Promise.resolve() : acknowledge;
      return pending.track(super.processEvent({ ...delivery, ack, customProperties: { acknowledge } }));
    }
  }

  const app = new AcknowledgingApp(options);
  app.error(async (err) => log.error({ err }, 'A delivery from Slack could not be handled.'));
  app.use(async ({ context, next }) => {
    await next();
    await acknowledgerIn(context)();
  });
  return app;
}
