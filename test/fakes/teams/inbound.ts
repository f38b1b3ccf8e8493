import { BOT, type Conversation, TEAM, type Tenant, type User } from './tenant.ts';
import { authorization, type Forgery } from './tokens.ts';

/** The app's answer to one activity. `status` is 0 if none came. `ms` is real time. */
export type Ack = { activity: any; status: number; body: any; ms: number };
export type Place = { conversation: Conversation; thread?: string };

export function createInbound(tenant: Tenant, patienceMs?: number) {
  const acks: Ack[] = [];
  let endpoint: string | undefined;
  let echoes = 0;

  async function post(activity: any, forgery?: Forgery): Promise<Ack> {
    if (!endpoint) throw new Error('No app is listening: call deliverTo.');
    const ms = patienceMs ?? (activity.type === 'invoke' ? 5000 : 15_000);
    const headers = { 'content-type': 'application/json', ...authorization(activity.serviceUrl, forgery) };
    const started = performance.now();
    const signal = AbortSignal.timeout(ms);
    const answer = await fetch(endpoint, {
      method: 'POST',
      headers,
      body: JSON.stringify(activity),
      signal,
    }).then(
      async (response) => ({ status: response.status, body: await response.json().catch(() => undefined) }),
      () => ({ status: 0, body: undefined }),
    );
    const ack = { activity, ...answer, ms: performance.now() - started };
    const refusedOutsider = [401, 403].includes(ack.status) && activity.channelData.tenant.id !== tenant.id;
    if (!forgery && !refusedOutsider && (ack.status < 200 || ack.status > 299)) {
      tenant.violations.push(
        `${activity.name ?? activity.type} was not accepted within ${ms / 1000} s (status ${ack.status})`,
      );
    }
    acks.push(ack);
    return ack;
  }

  function deliver(
    user: User,
    { conversation, thread }: Place,
    fields: any,
    forgery?: Forgery,
  ): Promise<Ack> {
    const { id, type, name } = conversation;
    const inTeam = type === 'channel' && {
      team: TEAM,
      channel: { id, name },
      teamsChannelId: id,
      teamsTeamId: TEAM.id,
    };
    const activity = {
      id: `f:${tenant.nextId()}`,
      timestamp: new Date(tenant.clock()).toISOString(),
      channelId: 'msteams',
      serviceUrl: `${tenant.url}/`,
      locale: user.locale,
      from: { id: user.id, name: user.name, aadObjectId: user.aadObjectId },
      recipient: BOT,
      conversation: {
        id: thread ? `${id};messageid=${thread}` : id,
        conversationType: type,
        isGroup: type === 'personal' ? undefined : true,
        tenantId: user.tenant,
      },
      ...fields,
      channelData: { tenant: { id: user.tenant }, ...inTeam, ...fields.channelData },
    };
    const echoing = Array.from({ length: echoes }, () => post(activity));
    echoes = 0;
    return post(activity, forgery).finally(() => Promise.all(echoing));
  }

  return {
    deliver,
    controls: {
      /** Every delivery so far, with how long its answer took. */
      acks,
      /** The app's endpoint, such as `http://127.0.0.1:3000/api/messages`. */
      deliverTo(url: string) {
        endpoint = url;
      },
      /** Makes the next activity arrive this many times at once. */
      echoNext(times: number) {
        echoes = times - 1;
      },
      /** Sends the same activity again, as Teams does when an answer is slow. */
      async redeliver(ack: Ack | undefined, times = 1) {
        for (let sent = 0; sent < times; sent++) await post(ack!.activity);
      },
    },
  };
}

export type Inbound = ReturnType<typeof createInbound>;
