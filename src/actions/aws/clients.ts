import type { SSMClient } from '@aws-sdk/client-ssm';
import type { STSClient } from '@aws-sdk/client-sts';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../core/refusal.ts';
import type { Service } from '../../definition/aws/services.ts';
import type { AwsConnection } from '../../definition/schema/connection.ts';
import { msg } from '../../text/message.ts';
import { assumeRole, type Credentials, ownAccount, ownCredentials } from './credentials.ts';
import { type ClientClass, PACKAGES } from './packages.ts';

export interface AwsClient {
  send(command: object, options: { abortSignal: AbortSignal; requestTimeout: number }): Promise<object>;
}

/**
 * A client sends each request once. No region, no credentials or a role that can't be assumed reject with a
 * `Refusal`, here or from `send`; nothing has been sent then.
 */
export interface AwsClients {
  ssm(connection: AwsConnection): Promise<SSMClient>;
  client(service: Service, connection: AwsConnection, region?: string): Promise<AwsClient>;
  /** The id of the account that a connection acts in. */
  account(connection: AwsConnection, region?: string): Promise<string>;
  close(): void;
}

/** The SDK asks anew for credentials that have under five minutes left. */
const REFRESH_BEFORE_MS = 300_000;
const CACHED = 500;

export function createAwsClients(): AwsClients {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const clients = new LRUCache<string, STSClient>({ max: CACHED });
  const accounts = sharedLookups<string>();
  const sessions = sharedLookups<Credentials>(
    ({ expiration }) => (expiration?.getTime() ?? 0) - Date.now() > REFRESH_BEFORE_MS,
  );

  /** Without a region, the SDK looks for one as it does for credentials. */
  async function open(
    service: Service | 'sts',
    region: string | undefined,
    connection?: AwsConnection,
  ): Promise<STSClient> {
    const { client: name, load } = PACKAGES[service];
    const Client = (await load())[name] as ClientClass;
    const key = JSON.stringify([service, region, connection?.role_arn, connection?.external_id]);
    const client =
      clients.get(key) ??
      new Client({
        ...clientSettings(),
        region,
        credentials: connection && (() => credentials(connection, region)),
      });
    clients.set(key, client);
    await client.config.region().catch(() => {
      throw new Refusal('invalid', msg('aws.noRegion'));
    });
    return client;
  }

  async function credentials(connection: AwsConnection, region: string | undefined): Promise<Credentials> {
    const { role_arn: role, external_id: externalId } = connection;
    const sts = await open('sts', connection.region ?? region);
    if (role === undefined) return ownCredentials(sts);
    return sessions(JSON.stringify([role, externalId]), () => assumeRole(sts, role, connection));
  }

  async function signedIn<Client>(
    service: Service,
    connection: AwsConnection,
    region = connection.region,
  ): Promise<Client> {
    const client = await open(service, region, connection);
    await client.config.credentials();
    return client as Client;
  }

  return {
    ssm: (connection) => signedIn('ssm', connection),
    client: signedIn,
    account: async (connection, region) =>
      connection.role_arn?.split(':')[4] ??
      accounts(connection.region ?? region ?? '', async () =>
        ownAccount(await open('sts', connection.region ?? region)),
      ),
    close() {
      for (const client of clients.values()) client.destroy();
      clients.clear();
    },
  };
}

function clientSettings(): object {
  // A kept connection that AWS has closed fails after the request was written, which reads as "outcome unknown".
  const agent = { keepAlive: false, maxSockets: Number.POSITIVE_INFINITY };
  return {
    // By default the SDK sends a request up to three times.
    maxAttempts: 1,
    requestHandler: {
      connectionTimeout: 10_000,
      requestTimeout: 30_000,
      throwOnRequestTimeout: true,
      httpAgent: agent,
      httpsAgent: agent,
    },
    // Otherwise SQS sends the signed request to whatever host a step's `QueueUrl` names.
    useQueueUrlAsEndpoint: false,
    forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL),
  };
}

/** Callers that ask at once share one lookup. A failure is not remembered. */
function sharedLookups<Value extends {}>(
  isFresh: (value: Value) => boolean = () => true,
): (key: string, lookUp: () => Promise<Value>) => Promise<Value> {
  const cache = new LRUCache<string, Value, () => Promise<Value>>({
    max: CACHED,
    fetchMethod: (_key, _stale, { context: lookUp }) => lookUp(),
  });
  return (key, lookUp) => {
    const known = cache.peek(key);
    return cache.forceFetch(key, { context: lookUp, forceRefresh: known !== undefined && !isFresh(known) });
  };
}
