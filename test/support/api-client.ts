import { expect } from 'vitest';

export interface ApiReply {
  status: number;
  headers: Headers;
  /** Parsed if it is JSON, a list if it is JSON lines, or else text. */
  body: any;
}

export type ApiClient = ReturnType<typeof apiClient>;

/** A path that begins with a slash is under `/api/v1`; any other is under the project. Text is sent as YAML. */
export function apiClient(urlOf: () => string, identity: Record<string, string>, project = 'default') {
  const call =
    (method: string) =>
    async (path: string, body?: unknown, headers: Record<string, string> = {}): Promise<ApiReply> => {
      const isRaw = typeof body === 'string' || body instanceof Uint8Array;
      const response = await fetch(
        `${urlOf()}/api/v1${path.startsWith('/') ? '' : `/projects/${project}/`}${path}`,
        {
          method,
          headers: {
            'content-type': isRaw ? 'application/yaml' : 'application/json',
            ...identity,
            ...headers,
          },
          body: isRaw ? body : JSON.stringify(body),
        },
      );
      return { status: response.status, headers: response.headers, body: await bodyOf(response) };
    };
  const [get, put, post] = [call('GET'), call('PUT'), call('POST')];

  return {
    get: (path: string, headers?: Record<string, string>) => get(path, undefined, headers),
    put,
    post,
    delete: call('DELETE'),
    /** Starts a live run, unless told otherwise, and gives it. */
    start: (slug: string, inputs = {}, mode = 'live') => ok(post(`runbooks/${slug}/runs`, { mode, inputs })),
    act: (run: { id: string }, action: string, more = {}) =>
      post(`runs/${run.id}/actions`, { action, ...more }),
    /** Waits until the run has this status, or matches this shape, and gives it. */
    async until(run: { id: string }, expected: string | object) {
      let latest: any;
      const read = async () => {
        latest = (await get(`runs/${run.id}`)).body;
        return latest;
      };
      await expect
        .poll(read, { interval: 20 })
        .toMatchObject(typeof expected === 'string' ? { status: expected } : expected);
      return latest;
    },
  };
}

/** The body of a reply that must be a success. */
export async function ok(reply: ApiReply | Promise<ApiReply>) {
  const { status, body } = await reply;
  if (status >= 300) throw new Error(`The API answered ${status}: ${JSON.stringify(body, null, 2)}`);
  return body;
}

async function bodyOf(response: Response) {
  const [type, text] = [response.headers.get('content-type') ?? '', await response.text()];
  if (type.includes('ndjson')) return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  return type.includes('json') ? JSON.parse(text) : text;
}
