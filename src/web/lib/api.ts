import { language, text } from './text.ts';

export interface FieldError {
  path: string;
  message: string;
  line?: number;
  column?: number;
}

/** A call that failed, with a message that is fit to show. `status` is 0 where the server wasn't reached. */
export class ApiError extends Error {
  readonly status: number;
  readonly errors: readonly FieldError[];

  constructor(status: number, message: string, errors: readonly FieldError[] = []) {
    super(message);
    this.name = 'ApiError';
    this.status = status;
    this.errors = errors;
  }
}

interface Call {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  query?: Record<string, string | number | undefined>;
  /** Text is sent as it is, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Calls the server as the person who is signed in, in their language. It rejects with an `ApiError`. */
export async function api<Reply = void>(
  path: string,
  { method, query = {}, body, headers: given, signal }: Call = {},
): Promise<Reply> {
  const url = new URL(path, location.origin);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const headers = new Headers({ ...given, 'Accept-Language': language.get() });
  const isText = typeof body === 'string';
  if (body !== undefined && !isText) headers.set('Content-Type', 'application/json');
  try {
    const response = await fetch(url, {
      method,
      headers,
      body: isText ? body : JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw await errorOf(response);
    if (response.status === 204) return undefined as Reply;
    const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
    return await (isJson ? response.json() : response.text());
  } catch (error) {
    throw error instanceof ApiError ? error : new ApiError(0, text('web.unreachable'));
  }
}

/** A template whose values are each one segment of the path, whatever is in them. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Whether the server said no, so that asking again would change nothing. */
export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 429;
}

async function errorOf(response: Response): Promise<ApiError> {
  const { status, headers } = response;
  // Any other answer is a proxy's.
  if (!headers.get('Content-Type')?.includes('problem+json'))
    return new ApiError(status, text('web.failed', { status }));
  const problem: { title: string; detail?: string; errors?: FieldError[] } = await response.json();
  return new ApiError(status, problem.detail ?? problem.title, problem.errors);
}
