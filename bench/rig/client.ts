import { Pool } from 'undici';
import type { Rig } from './rig.ts';

/** JSON over kept-alive connections. Any answer but a success is an error, so no refusal is timed as work. */
export function createClient(rig: Rig, origin: string, prefix = '', headers: Record<string, string> = {}) {
  const pool = new Pool(origin, { keepAliveTimeout: 60_000 });
  rig.defer(() => pool.destroy());
  const call =
    (method: string) =>
    async (path: string, body?: unknown): Promise<any> => {
      const reply = await pool.request({
        method,
        path: path.startsWith('/') ? path : `${prefix}/${path}`,
        headers: { 'content-type': 'application/json', ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      const text = await reply.body.text();
      if (reply.statusCode >= 300) throw new Error(`${method} ${path} answered ${reply.statusCode}: ${text}`);
      return /[/+]json/.test(String(reply.headers['content-type'])) ? JSON.parse(text) : text;
    };
  return { get: call('GET'), put: call('PUT'), post: call('POST') };
}
