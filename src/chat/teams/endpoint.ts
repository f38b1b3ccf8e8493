/** Where Teams posts its activities. */
export const ENDPOINT = '/api/messages';

/** Exact names: anyone can have a host under trafficmanager.net. */
const SERVICE_ORIGINS = ['https://smba.trafficmanager.net', 'https://smba.infra.gcc.teams.microsoft.com'];

export function isTeamsServiceUrl(url: string): boolean {
  return SERVICE_ORIGINS.some((origin) => url.startsWith(`${origin}/`));
}

export function isLoopbackUrl(url: string): boolean {
  return /^http:\/\/127\.0\.0\.1:\d+\//.test(url);
}
