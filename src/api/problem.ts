import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler, Request, Response } from 'express';
import type { Log } from '../core/log.ts';
import { formatPath, type Problem, Refusal, type RefusalKind } from '../core/refusal.ts';
import { LIMITS } from '../definition/limits.ts';
import { type Message, msg } from '../text/message.ts';
import { LOCALES, type Locale, localeOf, translate } from '../text/translate.ts';

const STATUSES: Record<RefusalKind, number> = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  invalid: 422,
};

export function localeFor(request: Request, fallback: Locale): Locale {
  return localeOf(request.acceptsLanguages(fallback, ...LOCALES) || undefined) ?? fallback;
}

export function problemJson({ path, message, line, column }: Problem, locale: Locale): object {
  return { path: formatPath(path), message: translate(message, locale), line, column };
}

export function sendProblem(
  response: Response,
  locale: Locale,
  status: number,
  reason: Message,
  problems: readonly Problem[] = [],
): void {
  const errors = problems.length === 0 && status === 422 ? [{ path: [], message: reason }] : problems;
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  response
    .status(status)
    .type('application/problem+json')
    .set('Content-Language', locale)
    .json({
      title: STATUS_CODES[status],
      status,
      code: reason.key,
      detail: translate(reason, locale),
      errors: errors.length > 0 ? errors.map((problem) => problemJson(problem, locale)) : undefined,
    });
}

export function answerErrors(fallback: Locale, log: Log): ErrorRequestHandler {
  return (error: unknown, request, response, _next) => {
    const send = (status: number, reason: Message, problems?: readonly Problem[]): void => {
      if (response.headersSent) response.destroy();
      else sendProblem(response, localeFor(request, fallback), status, reason, problems);
    };
    if (error instanceof Refusal) send(STATUSES[error.kind], error.reason, error.problems);
    else if (!isClientError(error)) {
      // A stop doesn't wait for a request whose client has left, so that one may find the database closed.
      const level = request.socket.destroyed ? 'warn' : 'error';
      log[level]({ err: error, method: request.method, path: request.path }, 'A request failed');
      send(500, msg('api.internalFault'));
    } else if (error.status === 413) send(413, msg('api.bodyTooLarge', { limit: LIMITS.fileBytes }));
    else send(error.status, msg('api.unreadableRequest', { cause: error.message }));
  };
}

/** How Express and its body parser report a request that they can't read. */
function isClientError(error: unknown): error is Error & { status: number } {
  return (
    error instanceof Error && 'status' in error && typeof error.status === 'number' && error.status < 500
  );
}
