import type { Reply, Router } from '../slack/service.ts';
import { locate, posting, Throttled } from './posting.ts';
import { isUser, personalChatId, TEAM, TENANT, TeamsError, type Tenant } from './tenant.ts';
import { BOT_TOKEN, keySet } from './tokens.ts';

/** The names that `failNext` and `calls` take. */
const ROUTES: [method: string, pattern: RegExp][] = [
  ['openid', /^GET \/openid$/],
  ['keys', /^GET \/keys$/],
  ['createConversation', /^POST \/v3\/conversations$/],
  // A reply goes where its conversation id says; proactive sends carry a random id to reply to.
  ['send', /^POST \/v3\/conversations\/([^/]+)\/activities(?:\/[^/]+)?$/],
  ['update', /^PUT \/v3\/conversations\/([^/]+)\/activities\/([^/]+)$/],
  ['delete', /^DELETE \/v3\/conversations\/([^/]+)\/activities\/([^/]+)$/],
  ['member', /^GET \/v3\/conversations\/([^/]+)\/members\/([^/]+)$/],
  ['members', /^GET \/v3\/conversations\/([^/]+)\/members$/],
  ['pagedMembers', /^GET \/v3\/conversations\/([^/]+)\/pagedmembers$/],
  ['team', /^GET \/v3\/teams\/([^/]+)$/],
  ['channels', /^GET \/v3\/teams\/([^/]+)\/conversations$/],
];

export function connector(tenant: Tenant, rateLimits: boolean): Router {
  const { send, update, remove } = posting(tenant, rateLimits);

  function roster(id: string) {
    const { members } = locate(tenant, id).conversation;
    return tenant.users.filter((user) => members?.some((member) => member.id === user.id) ?? true);
  }
  const describe = ({ tenant: tenantId, role, locale: _, email, ...user }: Tenant['users'][number]) => ({
    ...user,
    email: email ?? undefined,
    tenantId,
    userRole: role,
  });

  function createConversation({ channelData, members, activity, tenantId }: any) {
    if (channelData?.channel) {
      if (!activity) throw new TeamsError(400, 'BadArgument', 'a new thread needs its first message');
      const { id } = send(channelData.channel.id, activity);
      return { id: `${channelData.channel.id};messageid=${id}`, activityId: id };
    }
    if ((channelData?.tenant?.id ?? tenantId) !== TENANT || members?.length !== 1) {
      throw new TeamsError(400, 'BadArgument', 'a personal chat needs the tenant and one member');
    }
    if (members[0].id?.includes('@'))
      throw new TeamsError(400, 'BadArgument', 'nobody is addressed by e-mail');
    const user = tenant.users.find((each) => isUser(each, members[0].id));
    if (!user) throw new TeamsError(404, 'MemberNotFound');
    const id = personalChatId(user);
    if (!tenant.conversations.get(id)?.installed) throw new TeamsError(403, 'ForbiddenOperationException');
    return { id, activityId: activity && send(id, activity).id };
  }

  function inTeam(id: string) {
    if (id !== TEAM.id) throw new TeamsError(404, 'NotFound', `${id} is not a team's id`);
    locate(tenant, id);
    return [...tenant.conversations.values()].filter((each) => each.type === 'channel');
  }

  const handlers: Record<string, (args: any) => unknown> = {
    openid: () => ({ jwks_uri: `${tenant.url}/keys` }),
    keys: () => keySet,
    createConversation: ({ body }) => createConversation(body),
    send: ({ conversation, body }) => send(conversation, body),
    update: ({ conversation, id, body }) => update(conversation, id, body),
    delete: ({ conversation, id }) => remove(conversation, id),
    member({ conversation, id }) {
      const user = roster(conversation).find((each) => isUser(each, id) || each.userPrincipalName === id);
      if (!user) throw new TeamsError(404, 'MemberNotFoundInConversation');
      return describe(user);
    },
    members: ({ conversation }) => roster(conversation).map(describe),
    pagedMembers({ conversation, pageSize = 200, continuationToken = 0 }) {
      const all = roster(conversation).map(describe);
      const end = +continuationToken + Math.min(Math.max(+pageSize, 50), 500);
      return {
        members: all.slice(+continuationToken, end),
        continuationToken: end < all.length ? `${end}` : undefined,
      };
    },
    team: ({ conversation }) => ({ ...TEAM, channelCount: inTeam(conversation).length }),
    channels: ({ conversation }) => ({
      conversations: inTeam(conversation).map(({ id, name }) => ({
        id,
        name: id === TEAM.id ? undefined : name,
      })),
    }),
  };

  return (request, url, body) => {
    const line = `${request.method} ${url.pathname}`;
    const [method = line, pattern] = ROUTES.find(([, each]) => each.test(line)) ?? [];
    const [conversation, id] = pattern?.exec(line)?.slice(1).map(decodeURIComponent) ?? [];
    const parsed = body.length > 0 ? JSON.parse(body.toString()) : undefined;
    const args = { ...Object.fromEntries(url.searchParams), conversation, id, body: parsed };

    function answer(): Reply {
      try {
        if (!pattern) throw new TeamsError(404, 'NotFound', 'the fake has no such route');
        if (url.pathname.startsWith('/v3/') && request.headers.authorization !== `Bearer ${BOT_TOKEN}`) {
          throw new TeamsError(401, 'Unauthorized', "the call lacks the bot's token");
        }
        return { body: handlers[method]!(args) };
      } catch (error) {
        if (!(error instanceof TeamsError)) throw error;
        const { status, message: code, breaches } = error;
        tenant.violations.push(...breaches.map((breach) => `${method}: ${breach} (${code})`));
        const headers = error instanceof Throttled ? { 'retry-after': String(error.retryAfter) } : undefined;
        return { status, headers, error: code, body: { error: { code, message: breaches[0] ?? code } } };
      }
    }
    return { method, args, answer };
  };
}
