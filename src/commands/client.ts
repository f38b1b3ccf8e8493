import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { ROLES, type Role } from '../core/actor.ts';
import { normalSlug } from '../definition/slug.ts';
import { msg } from '../text/message.ts';
import { withSuggestion } from '../text/nearest.ts';
import { EXIT, Failure } from './exit.ts';
import { locale, type OutputOptions } from './output.ts';

export interface ServerOptions extends OutputOptions {
  project?: string;
}

interface Call {
  method?: 'PUT' | 'POST';
  /** Text is sent as it is, and anything else as JSON. */
  body?: string | object;
  headers?: Record<string, string>;
}

export interface Client {
  role: Role;
  /** The settings that decide what it will save. */
  server: z.output<typeof identity>['server'];
  /** `path` is under the project. The reply is the API's own, so it is not checked again. */
  call<Reply>(path: readonly string[], call?: Call): Promise<Reply>;
  list<Item>(collection: string): Promise<Item[]>;
}

const TIMEOUT_MS = 30_000;
const RETRY_MS = 500;
const PATIENCE_MS = 300_000;

const identity = z.object({
  project: z.string(),
  projects: z.array(z.object({ name: z.string(), role: z.enum(ROLES) })),
  server: z.object({
    chat_services: z.array(z.enum(['slack', 'teams', 'console'])),
    max_command_timeout: z.number(),
  }),
});
const refusal = z.object({
  detail: z.string(),
  errors: z.array(z.object({ message: z.string() })).default([]),
});

/** Signs in at RUNBOOK_URL with RUNBOOK_TOKEN. Left out, the project is the token's. */
export async function connect(options: ServerOptions): Promise<Client> {
  const { url, token } = serverSettings();
  const send = (path: readonly string[], call?: Call): Promise<unknown> => request(url, token, path, call);
  const me = identity.safeParse(await send(['me'])).data;
  if (!me) throw new Failure(EXIT.failed, msg('cli.notOurServer', { url }));
  const project = normalSlug(options.project ?? me.project);
  const role = me.projects.find(({ name }) => name === project)?.role;
  if (!role) {
    const names = me.projects.map(({ name }) => name);
    const problem = msg('cli.otherProject', { project, own: me.project });
    throw new Failure(EXIT.failed, withSuggestion(problem, project, names));
  }
  const call = <Reply>(path: readonly string[], given?: Call): Promise<Reply> =>
    send(['projects', project, ...path], given) as Promise<Reply>;
  return {
    role,
    server: me.server,
    call,
    list: async <Item>(collection: string) => (await call<{ items: Item[] }>([collection])).items,
  };
}

/** Repeats a call that is safe to repeat, for as long as a restart of the server may take. */
export async function patiently<Reply>(call: () => Promise<Reply>, onOutage: () => void): Promise<Reply> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (let isFirst = true; ; isFirst = false) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof Failure) || error.exitCode !== EXIT.noAnswer || Date.now() > giveUpAt)
        throw error;
      if (isFirst) onOutage();
      await sleep(RETRY_MS);
    }
  }
}

function serverSettings(): { url: string; token: string } {
  const [written = '', token = ''] = [process.env.RUNBOOK_URL?.trim(), process.env.RUNBOOK_TOKEN?.trim()];
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Failure(EXIT.failed, msg('cli.needsUrl'));
  if (!/^[!-~]+$/.test(token)) throw new Failure(EXIT.failed, msg('cli.needsToken'));
  return { url: url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, ''), token };
}

async function request(
  url: string,
  token: string,
  path: readonly string[],
  call: Call = {},
): Promise<unknown> {
  const { method, body, headers } = call;
  const noAnswer = (cause: string): Failure =>
    new Failure(EXIT.noAnswer, msg('cli.noAnswer', { url, cause }));
  const [response, text] = await fetch(`${url}/api/v1/${path.map(encodeURIComponent).join('/')}`, {
    method,
    body: typeof body === 'object' ? JSON.stringify(body) : body,
    headers: {
      ...headers,
      authorization: `Bearer ${token}`,
      'accept-language': locale(),
      'content-type': typeof body === 'string' ? 'application/yaml' : 'application/json',
    },
    // A redirect would turn a POST into a GET, or take the token elsewhere.
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then(async (reply) => [reply, await reply.text()] as const)
    .catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
      throw noAnswer(error.cause?.code ?? error.cause?.message ?? error.message);
    });

  if (response.status >= 500 || response.status === 429) throw noAnswer(`HTTP ${response.status}`);
  const json = jsonIn(text);
  if (json && response.ok) return json;
  const refused = refusal.safeParse(json).data;
  // Every Runbook server has `me`, so an address with a path too many is what leads nowhere.
  if (!refused || (response.status === 404 && path[0] === 'me'))
    throw new Failure(EXIT.failed, msg('cli.notOurServer', { url }));
  const { detail, errors } = refused;
  const details = errors.map(({ message }) => message).filter((message) => !detail.includes(message));
  throw new Failure(
    EXIT.failed,
    msg(response.status === 401 ? 'cli.badToken' : 'cli.refused', { detail }),
    details,
  );
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
