import { chatMethods, useResponseUrl } from './chat-methods.ts';
import { directoryMethods } from './directory-methods.ts';
import { fileMethods, upload } from './file-methods.ts';
import { type Limit, type Reply, type Router, rateWindows, tooManyRequests } from './service.ts';
import { viewMethods } from './view-methods.ts';
import { BOT, errorOf, needScope, SECRETS, SlackError, TEAM, type Workspace } from './workspace.ts';

const SCOPES: [RegExp, string][] = [
  [/^chat\.(post|update|delete)/, 'chat:write'],
  [/^conversations\.open/, 'im:write'],
  [/^conversations\.join/, 'channels:join'],
  [/^users\.info/, 'users:read'],
  [/^users\.lookupByEmail/, 'users:read.email'],
  [/^files\./, 'files:write'],
];
const TIER_3 = /^(chat\.update|conversations\.|users\.lookupByEmail)/;
const JSON_FIELDS = ['blocks', 'view', 'metadata', 'files'];

function limitOf(method: string, args: any): [key: string, Limit] {
  // One a second in a channel, with room for a short burst.
  if (method === 'chat.postMessage') return [`${method} in ${args.channel}`, [5, 5]];
  if (method === 'conversations.list') return [method, [20, 60]];
  return [method, [TIER_3.test(method) ? 50 : 100, 60]];
}

function parse(contentType: string, body: Buffer) {
  if (contentType.includes('json')) return JSON.parse(body.toString());
  const fields = [...new URLSearchParams(body.toString())];
  return Object.fromEntries(
    fields.map(([key, value]) => [key, JSON_FIELDS.includes(key) ? JSON.parse(value) : value]),
  );
}

export function webApi(workspace: Workspace, rateLimits: boolean): Router {
  const secondsToWait = rateWindows(workspace.clock);
  const methods: Record<string, (args: any) => object> = {
    'auth.test': () => ({
      url: `${workspace.url}/`,
      team: 'Fake',
      team_id: TEAM,
      user: 'runbook',
      user_id: BOT.userId,
      bot_id: BOT.botId,
    }),
    'apps.connections.open': () => ({ url: `${workspace.url.replace('http', 'ws')}/link` }),
    ...chatMethods(workspace),
    ...directoryMethods(workspace),
    ...viewMethods(workspace),
    ...fileMethods(workspace),
  };

  function authorize(method: string, token: string | undefined) {
    if (!token) throw new SlackError('not_authed', 'no token');
    if (token !== SECRETS.botToken && token !== SECRETS.appToken) throw new SlackError('invalid_auth');
    if ((token === SECRETS.appToken) !== method.startsWith('apps.')) {
      throw new SlackError('not_allowed_token_type', 'the wrong kind of token');
    }
    for (const [pattern, scope] of SCOPES) if (pattern.test(method)) needScope(workspace, scope);
  }

  function call(method: string, args: any, token: string | undefined): Reply {
    const [key, limit] = limitOf(method, args);
    const wait = rateLimits ? secondsToWait(key, [limit]) : 0;
    if (wait > 0) {
      workspace.violations.push(`${key}: more than ${limit[0]} calls in ${limit[1]} s`);
      return tooManyRequests(wait);
    }
    let result = {};
    const error = errorOf(workspace, method, () => {
      if (!Object.hasOwn(methods, method))
        throw new SlackError('unknown_method', 'the fake has no such method');
      authorize(method, token);
      result = methods[method]!(args);
    });
    const headers = { 'x-oauth-scopes': workspace.scopes.join(',') };
    return { headers, error, body: { ok: !error, error, ...result } };
  }

  return (request, url, body) => {
    const [, method = '', name = ''] = url.pathname.split('/');
    const contentType = request.headers['content-type'] ?? '';
    const args = method === 'upload' ? {} : parse(contentType, body);
    const token = request.headers.authorization?.replace('Bearer ', '') ?? args.token;
    if (method === 'api') return { method: name, args, answer: () => call(name, args, token) };
    function answer(): Reply {
      const error = errorOf(workspace, method, () =>
        method === 'upload'
          ? upload(workspace, name, contentType, body)
          : useResponseUrl(workspace, name, args),
      );
      return { status: error ? 404 : 200, error, body: { ok: !error, error } };
    }
    return { method, args, answer };
  };
}
