import type { Dispatcher } from 'undici';
import { type HttpRequest, MAX_BODY_BYTES } from './request.ts';

export interface ReplyHead {
  status: number;
  headers: Record<string, string | string[] | undefined>;
}

type Interruption = { end: 'stopped' | 'timeout' | 'too_large' } | { end: 'error'; cause: Error };

export type Exchange =
  | { end: 'answered'; head: ReplyHead; body: Buffer }
  /** `sent` is false only when not one byte has left. */
  | (Interruption & { sent: boolean; head: ReplyHead | undefined });

/**
 * Sends a request once and gathers the reply. undici's bare `dispatch` is used because it tells the moment
 * of sending, and because it needs no stream or second abort signal for each call.
 */
export function exchange(
  dispatcher: Dispatcher,
  { method, url, headers, body }: HttpRequest,
  timeoutSeconds: number,
  signal: AbortSignal,
): Promise<Exchange> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let head: ReplyHead | undefined;
    let inFlight: Dispatcher.DispatchController | undefined;
    let isOver = false;

    const finish = (result: Exchange): void => {
      isOver = true;
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      resolve(result);
    };
    const interrupt = (why: Interruption): void => {
      if (isOver) return;
      finish({ ...why, sent: inFlight !== undefined, head });
      inFlight?.abort(new Error(why.end));
    };
    const stop = (): void => interrupt({ end: 'stopped' });
    const timer = setTimeout(interrupt, timeoutSeconds * 1000, { end: 'timeout' });
    signal.addEventListener('abort', stop);

    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body, idempotent: false },
      {
        onRequestStart(controller) {
          // A connection that opens after we gave up, or a second try by undici, must carry nothing.
          if (isOver || inFlight) controller.abort(new Error('not sent again'));
          else inFlight = controller;
        },
        onResponseStart(_, status, headers) {
          if (status >= 200) head = { status, headers };
        },
        onResponseData(_, chunk) {
          size += chunk.length;
          if (size > MAX_BODY_BYTES) interrupt({ end: 'too_large' });
          else chunks.push(chunk);
        },
        onResponseEnd() {
          if (head) finish({ end: 'answered', head, body: Buffer.concat(chunks, size) });
        },
        onResponseError: (_, cause) => interrupt({ end: 'error', cause }),
      },
    );
  });
}
