import { createHmac } from 'node:crypto';
import type { Request } from 'express';
import { isSameSecret } from '../../core/secrets.ts';
import type { AlertSource } from '../../definition/schema/trigger.ts';

const GRAFANA_SIGNATURE = 'x-grafana-alerting-signature';
/** Grafana leaves this header's name to whoever sets it up. */
const GRAFANA_TIMESTAMP = 'x-grafana-alerting-timestamp';
const PAGERDUTY_SIGNATURE = 'x-pagerduty-signature';
const TIMESTAMP_SECONDS = 300;

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.get('authorization') ?? '')?.[1];
}

export function hasToken(request: Request, secret: string): boolean {
  return isSameSecret(bearerOf(request) ?? '', secret);
}

export function claimsSignature(request: Request): boolean {
  return [GRAFANA_SIGNATURE, PAGERDUTY_SIGNATURE].some((header) => request.get(header));
}

export function hasSignature(
  request: Request,
  body: Buffer,
  source: AlertSource,
  secret: string,
  now: number,
): boolean {
  const sign = (prefix = ''): string =>
    createHmac('sha256', secret).update(prefix).update(body).digest('hex');
  if (source === 'pagerduty') {
    // There are several while a secret is being rotated.
    const expected = `v1=${sign()}`;
    return (request.get(PAGERDUTY_SIGNATURE) ?? '')
      .split(',')
      .some((given) => isSameSecret(given.trim(), expected));
  }
  const timestamp = request.get(GRAFANA_TIMESTAMP);
  const isFresh = timestamp === undefined || Math.abs(now / 1000 - Number(timestamp)) <= TIMESTAMP_SECONDS;
  const isSigned = isSameSecret(request.get(GRAFANA_SIGNATURE) ?? '', sign(timestamp && `${timestamp}:`));
  return source === 'alertmanager' && isFresh && isSigned;
}
