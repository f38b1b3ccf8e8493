import { createPrivateKey, createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import { ConfigurationBotFrameworkAuthentication } from 'botbuilder';
import { MicrosoftAppCredentials, PasswordServiceClientCredentialFactory } from 'botframework-connector';
import { APP_ID, APP_PASSWORD, TENANT } from './tenant.ts';

const ISSUER = 'https://api.botframework.com';
export const BOT_TOKEN = 'fake-connector-token';

// botbuilder caches keys by URL for the whole process and ports are reused, so all fakes share one pair.
// By way of PEM: Node 20 deadlocks if it collects the job that made a key while that key is being exported.
const pem = generateKeyPairSync('rsa', {
  modulusLength: 2048,
  publicKeyEncoding: { type: 'spki', format: 'pem' },
  privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
});
const [publicKey, privateKey] = [createPublicKey(pem.publicKey), createPrivateKey(pem.privateKey)];
export const keySet = {
  keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'k1', endorsements: ['msteams'] }],
};

/** Tokens that an app must refuse. */
export type Forgery = 'missing' | 'expired' | 'bad-signature' | 'wrong-audience' | 'wrong-service-url';

export function authorization(serviceUrl: string, forgery?: Forgery): Record<string, string> {
  if (forgery === 'missing') return {};
  const claims = {
    iss: ISSUER,
    aud: forgery === 'wrong-audience' ? 'another-app' : APP_ID,
    serviceurl: forgery === 'wrong-service-url' ? `${serviceUrl}elsewhere/` : serviceUrl,
    // botbuilder checks this against the real time, whatever the test's clock says.
    exp: Math.floor(Date.now() / 1000) + (forgery === 'expired' ? -3600 : 3600),
  };
  const signed = [{ alg: 'RS256', typ: 'JWT', kid: 'k1' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const signature = sign(
    'sha256',
    Buffer.from(forgery === 'bad-signature' ? 'other text' : signed),
    privateKey,
  );
  return { authorization: `Bearer ${signed}.${signature.toString('base64url')}` };
}

/** Hands out the fake's token where the real factory would ask Entra. */
class LoopbackCredentials extends PasswordServiceClientCredentialFactory {
  override async createCredentials() {
    return Object.assign(new MicrosoftAppCredentials(APP_ID, APP_PASSWORD, TENANT), {
      getToken: async () => BOT_TOKEN,
    });
  }
}

export const authenticationFor = (url: string) =>
  new ConfigurationBotFrameworkAuthentication(
    {
      MicrosoftAppId: APP_ID,
      MicrosoftAppTenantId: TENANT,
      // Setting one of these six drops the defaults of the others.
      ToBotFromChannelOpenIdMetadataUrl: `${url}/openid`,
      ToBotFromEmulatorOpenIdMetadataUrl: `${url}/openid`,
      ToBotFromChannelTokenIssuer: ISSUER,
      ToChannelFromBotOAuthScope: ISSUER,
      ToChannelFromBotLoginUrl: `${url}/login`,
      OAuthUrl: url,
    },
    new LoopbackCredentials(APP_ID, APP_PASSWORD, TENANT),
  );
