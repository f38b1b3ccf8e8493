import { createHmac, randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Server } from 'node:http';
import { WebSocketServer } from 'ws';
import { scopeFamily } from './directory-methods.ts';
import { APP, BOT, type Channel, SECRETS, TEAM, type Workspace } from './workspace.ts';

type Kind = 'slash_commands' | 'interactive' | 'events_api';
/** The app's answer to one delivery. `status` is 0 if none came. `ms` is real time. */
export type Ack = { kind: Kind; payload: any; status: number; body: any; ms: number };
/** Ways to send what an app must refuse. A refusal of these is no violation. */
export type Forgery = { signingSecret?: string; ageSeconds?: number };

export function createInbound(workspace: Workspace, server: Server, patienceMs: number) {
  const sockets = new WebSocketServer({ server });
  const envelopes = new EventEmitter();
  const acks: Ack[] = [];
  let requestUrl: string | undefined;
  let turn = 0;
  const echoes: number[] = [];

  sockets.on('connection', (socket) => {
    if (sockets.clients.size > 10) workspace.violations.push('more than 10 sockets are open');
    socket.on('message', (data) => {
      const { envelope_id, payload } = JSON.parse(String(data));
      envelopes.emit(envelope_id, payload);
    });
    socket.send(JSON.stringify({ type: 'hello', num_connections: sockets.clients.size }));
  });
  const open = () => [...sockets.clients].filter((socket) => socket.readyState === socket.OPEN);
  const isListening = () => Boolean(requestUrl) || open().length > 0;

  async function bySocket(type: Kind, payload: any, retry: number) {
    const envelope_id = randomUUID();
    const retried = type === 'events_api' && { retry_attempt: retry, retry_reason: retry ? 'timeout' : '' };
    open()[turn++ % open().length]!.send(JSON.stringify({ envelope_id, type, payload, ...retried }));
    const [body] = await once(envelopes, envelope_id, { signal: AbortSignal.timeout(patienceMs) });
    return { status: 200, body };
  }

  async function byHttp(kind: Kind, payload: any, retry: number, forgery?: Forgery) {
    const isEvent = kind === 'events_api';
    const form = kind === 'interactive' ? { payload: JSON.stringify(payload) } : payload;
    const body = isEvent ? JSON.stringify(payload) : String(new URLSearchParams(form));
    // Bolt checks the age against the real time, whatever the test's clock says.
    const timestamp = Math.floor(Date.now() / 1000) - (forgery?.ageSeconds ?? 0);
    const hmac = createHmac('sha256', forgery?.signingSecret ?? SECRETS.signingSecret);
    const headers = {
      'content-type': isEvent ? 'application/json' : 'application/x-www-form-urlencoded',
      'x-slack-request-timestamp': String(timestamp),
      'x-slack-signature': `v0=${hmac.update(`v0:${timestamp}:${body}`).digest('hex')}`,
      ...(retry > 0 && { 'x-slack-retry-num': String(retry), 'x-slack-retry-reason': 'http_timeout' }),
    };
    const response = await fetch(requestUrl!, {
      method: 'POST',
      headers,
      body,
      signal: AbortSignal.timeout(patienceMs),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: text && isJson ? JSON.parse(text) : text ? { text } : undefined };
  }

  async function deliver(kind: Kind, payload: any, retry = 0, forgery?: Forgery): Promise<Ack> {
    if (!isListening()) throw new Error('No app is listening: call deliverTo or open a socket.');
    const echoing = echoes.splice(0).map((again) => deliver(kind, payload, again));
    const started = performance.now();
    const answer = await (open().length > 0
      ? bySocket(kind, payload, retry)
      : byHttp(kind, payload, retry, forgery)
    ).catch(() => ({ status: 0, body: undefined }));
    const ack = { kind, payload, ...answer, ms: performance.now() - started };
    // The app's own calls cause events, and one can arrive just after it has stopped. Slack would send it again.
    const foundAppStopped = payload.event && ack.status === 0 && ack.ms < patienceMs / 2;
    if (ack.status !== 200 && !forgery && !foundAppStopped) {
      const name = payload.command ?? payload.event?.type ?? payload.type;
      workspace.violations.push(
        `${name} was not acknowledged within ${patienceMs / 1000} s (status ${ack.status})`,
      );
    }
    acks.push(ack);
    await Promise.all(echoing);
    return ack;
  }

  /** Sends an event, unless the app lacks the scope to hear of it. */
  async function emit(scope: string | null, event: object): Promise<Ack | undefined> {
    if (scope && !workspace.scopes.includes(scope)) return undefined;
    return deliver('events_api', {
      type: 'event_callback',
      team_id: TEAM,
      context_team_id: TEAM,
      api_app_id: APP,
      event_id: workspace.nextId('Ev'),
      event_time: Math.floor(workspace.clock() / 1000),
      authorizations: [{ team_id: TEAM, user_id: BOT.userId, is_bot: true, is_enterprise_install: false }],
      event: { event_ts: workspace.nextTs(), ...event },
    });
  }

  function botJoined(channel: Channel, inviter?: string) {
    const event = {
      type: 'member_joined_channel',
      user: BOT.userId,
      channel: channel.id,
      team: TEAM,
      inviter,
    };
    return emit(`${scopeFamily(channel)}:read`, event);
  }
  // The bot hears of its own conversations.join too.
  workspace.announceJoin = (channel) => isListening() && botJoined(channel);

  return {
    deliver,
    emit,
    botJoined,
    controls: {
      /** Every delivery so far, with how long its acknowledgement took. */
      acks,
      /** The app's request URL, such as `http://127.0.0.1:3000/slack/events`. An open socket comes first. */
      deliverTo(url: string) {
        requestUrl = url;
      },
      /** Sends the same event again, as Slack's retries do. */
      async redeliver(ack: Ack | undefined, times = 1) {
        for (let retry = 1; retry <= times; retry++) await deliver(ack!.kind, ack!.payload, retry);
      },
      /** Makes the next delivery arrive this many times at once. */
      echoNext(times: number) {
        for (let retry = 1; retry < times; retry++) echoes.push(retry);
      },
      /** For the deliveries from now on. */
      setPatience(ms: number) {
        patienceMs = ms;
      },
      openSockets: () => open().length,
      /** Cuts every socket without warning. Poll `openSockets()` for the reconnection. */
      dropSockets() {
        for (const socket of sockets.clients) socket.terminate();
      },
      /** Asks the app to reconnect, as Slack does every few hours, and waits until it has. */
      async refreshSockets() {
        for (const socket of open())
          socket.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
        await once(sockets, 'connection');
      },
    },
  };
}

export type Inbound = ReturnType<typeof createInbound>;
