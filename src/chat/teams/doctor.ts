import { z } from 'zod';
import type { Finding } from '../../core/finding.ts';
import type { TeamsSettings } from '../../settings.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { ENDPOINT } from './endpoint.ts';

const ENTRA = 'https://login.microsoftonline.com';
const TIMEOUT_MS = 10_000;
/** By Entra's AADSTS number. */
const MENDS: Record<number, MessageKey> = {
  90002: 'teams.unknownTenant',
  700016: 'teams.unknownApp',
  7000215: 'teams.wrongPassword',
  7000222: 'teams.expiredPassword',
  7000229: 'teams.noServicePrincipal',
};

const refusal = z.object({ error_codes: z.tuple([z.number()], z.number()) });

/** Signs in as the bot, and calls its endpoint as a stranger would. It posts nothing in Teams. */
export async function checkTeams(
  settings: TeamsSettings,
  publicUrl: string,
  loginUrl = ENTRA,
): Promise<Finding[]> {
  const url = publicUrl.replace(/\/$/, '') + ENDPOINT;
  const insecure = url.startsWith('https:') ? [] : [{ ok: false, message: msg('teams.needsHttps', { url }) }];
  return [...(await Promise.all([checkCredentials(settings, loginUrl), checkEndpoint(url)])), ...insecure];
}

async function checkCredentials(
  { appId, appPassword, tenantId }: TeamsSettings,
  loginUrl: string,
): Promise<Finding> {
  const ids = Object.entries({ TEAMS_APP_ID: appId, TEAMS_TENANT_ID: tenantId });
  // Entra takes a domain name for a tenant too, but activities carry the GUID.
  const names = ids.filter(([, id]) => !z.guid().safeParse(id).success).map(([name]) => name);
  if (names.length > 0) return { ok: false, message: msg('teams.notGuid', { names }) };

  const form = new URLSearchParams({
    grant_type: 'client_credentials',
    client_id: appId,
    client_secret: appPassword,
    scope: 'https://api.botframework.com/.default',
  });
  const response = await post(`${loginUrl}/${tenantId}/oauth2/v2.0/token`, form);
  if (!response) return { ok: false, message: msg('teams.entraUnreachable', { url: loginUrl }) };
  if (response.ok) return { ok: true, message: msg('teams.credentialsOk') };
  const code = refusal.safeParse(await response.json().catch(() => undefined)).data?.error_codes[0];
  const reason = code ? `AADSTS${code}` : `HTTP ${response.status}`;
  return { ok: false, message: msg(MENDS[code ?? 0] ?? 'teams.signInRefused', { reason }) };
}

async function checkEndpoint(url: string): Promise<Finding> {
  const response = await post(url);
  if (!response) return { ok: false, message: msg('teams.endpointUnreachable', { url }) };
  const ok = response.status === 401 && response.headers.get('www-authenticate') === 'Bearer';
  return {
    ok,
    message: msg(ok ? 'teams.endpointOk' : 'teams.endpointWrong', { url, status: response.status }),
  };
}

function post(url: string, body?: URLSearchParams): Promise<Response | undefined> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return fetch(url, { method: 'POST', body, signal, redirect: 'manual' }).catch(() => undefined);
}
