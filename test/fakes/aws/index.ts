import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from '../listen.ts';
import { decode } from './protocols.ts';

export const OWN_ACCOUNT = '111111111111';

/** Thrown by a handler to answer as AWS does when it says no. */
export class AwsError extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, message: string, status = 400) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** Returned by a handler to cut the connection once the request has been read. */
export const DROP = Symbol('drop');

interface AwsCall {
  /** `rds:RebootDBInstance`; for a REST service, `lambda:POST /2015-03-31/functions/x/invocations`. */
  action: string;
  /** As the SDK takes it; for a REST service, the body. */
  input: any;
  region: string;
  accessKey: string;
}

/** Gives the output as the SDK would return it, with times as ISO text. */
type Handler = (input: any, call: AwsCall) => unknown;
/** The request's body has been read already. */
type RawHandler = (request: IncomingMessage, response: ServerResponse, body: string) => unknown;

const SIGNATURE = /^AWS4-HMAC-SHA256 Credential=([^/]+)\/\d{8}\/([^/]+)\/([^/]+)\/aws4_request,/;

/**
 * AWS on loopback; set AWS_ENDPOINT_URL to its `url`. It knows STS, and whatever `on` and `onRest` teach it.
 * Any other request goes to `fallback`, or else is a violation, which makes `close` throw.
 */
export async function startFakeAws({ fallback }: { fallback?: RawHandler } = {}) {
  const calls: AwsCall[] = [];
  const violations: string[] = [];
  const handlers = new Map<string, Handler>();
  const restHandlers = new Map<string, RawHandler>();

  function reset() {
    calls.length = 0;
    handlers.clear();
    restHandlers.clear();
    handlers.set('sts:GetCallerIdentity', () => ({ Account: OWN_ACCOUNT }));
    handlers.set('sts:AssumeRole', ({ RoleArn }) => session(`ASIA${RoleArn.split(':')[4]}`));
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const [, accessKey, region, signedFor] = SIGNATURE.exec(request.headers.authorization ?? '') ?? [];
    if (!signedFor) throw new Error('The request is not signed.');
    if (accessKey.startsWith('ASIA') && request.headers['x-amz-security-token'] !== `token-${accessKey}`) {
      throw new Error('A temporary key came without its token.');
    }
    const service = signedFor === 'monitoring' ? 'cloudwatch' : signedFor;
    const exchange = await decode(service, request, body);
    const action = `${service}:${exchange?.operation ?? `${request.method} ${request.url!.split('?')[0]}`}`;
    const call = { action, input: exchange ? exchange.input : body, region, accessKey };
    calls.push(call);

    const handler = handlers.get(action);
    if (!exchange || !handler) {
      const raw = restHandlers.get(action) ?? fallback;
      if (!raw) throw new Error(`Nothing answers ${action}.`);
      return raw(request, response, body);
    }
    response.setHeader('content-type', exchange.contentType);
    try {
      const output = await handler(exchange.input, call);
      return output === DROP ? response.destroy() : response.end(exchange.reply(output ?? {}));
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      return response.writeHead(error.status).end(exchange.error(error.code, error.message));
    }
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      if (request.complete) violations.push(String(error));
      response.destroy();
    });
  });
  reset();
  await listenOnLoopback(server);

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    violations,
    /** Forgets the calls, and all that it was taught. */
    reset,
    inputsOf: (action: string) => calls.filter((call) => call.action === action).map((call) => call.input),
    /** Answers an action of a Query, EC2 or JSON service, with a fixed output or by a handler. */
    on(action: string, answer: Handler | object) {
      handlers.set(action, typeof answer === 'function' ? (answer as Handler) : () => answer);
    },
    /** Answers a request such as `s3:GET /bucket/key` by hand. */
    onRest(action: string, handler: RawHandler) {
      restHandlers.set(action, handler);
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
      if (violations.length > 0) throw new Error(violations.join('\n'));
    },
  };
}

export type FakeAws = Awaited<ReturnType<typeof startFakeAws>>;

/** The reply to AssumeRole. */
export function session(accessKey: string, lifetimeMs = 3_600_000) {
  const Expiration = new Date(Date.now() + lifetimeMs);
  return {
    Credentials: {
      AccessKeyId: accessKey,
      SecretAccessKey: 'secret',
      SessionToken: `token-${accessKey}`,
      Expiration,
    },
  };
}
