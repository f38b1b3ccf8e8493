import { promisify } from 'node:util';
import express, { type Request, type Response, Router } from 'express';
import { digestOf } from '../../core/digest.ts';
import { Refusal } from '../../core/refusal.ts';
import { LIMITS } from '../../definition/limits.ts';
import { normalSlug } from '../../definition/slug.ts';
import { idIn } from '../../store/id-in.ts';
import { msg } from '../../text/message.ts';
import { shorten } from '../../text/shorten.ts';
import { forgottenAt, HOUR, type TriggerOptions } from '../options.ts';
import { type Alert, readAlerts } from './formats.ts';
import { bearerOf, claimsSignature, hasSignature, hasToken } from './proof.ts';

/** An alert without a start time is one firing until it is resolved, or has been silent this long. */
const QUIET_MS = HOUR;
const LABEL_LENGTH = 200;

const readBytes = promisify(express.raw({ type: () => true, limit: LIMITS.fileBytes }));

/** Answers once every alert is durable. What comes of them is decided afterwards, from the store. */
export function hookRouter(options: TriggerOptions, onStored: (trigger: string) => void): Router {
  return Router().post('/api/v1/projects/:project/hooks/:trigger', async (request, response) => {
    const id = idIn(normalSlug(request.params.project), request.params.trigger);
    const alerts = await receive(options, id, request, response);
    const stored = await Promise.all(alerts.map((alert) => store(options, id, alert)));
    const accepted = stored.filter(Boolean).length;
    response.status(202).json({ accepted, ignored: alerts.length - accepted });
    if (accepted > 0) onStored(id);
  });
}

async function receive(
  options: TriggerOptions,
  id: string,
  request: Request,
  response: Response,
): Promise<Alert[]> {
  // The same for a trigger that isn't there, so that a stranger learns no names.
  const unproven = (): Refusal => new Refusal('unauthenticated', msg('triggers.unproven'));
  if (!bearerOf(request) && !claimsSignature(request)) throw unproven();
  if (Number(request.get('content-length')) > LIMITS.fileBytes)
    throw new Refusal('too_large', msg('api.bodyTooLarge', { limit: LIMITS.fileBytes }));

  const trigger = await options.triggers.get(id);
  if (trigger?.settings.type !== 'alert') throw unproven();
  const secret = options.triggers.secretOf(trigger);
  if (!secret) throw new Refusal('conflict', msg('triggers.secretUnreadable', { name: trigger.name }));
  const isProven = hasToken(request, secret);
  if (!isProven && !claimsSignature(request)) throw unproven();

  await readBytes(request, response);
  const body: Buffer = request.body ?? Buffer.alloc(0);
  const { source, enabled } = trigger.settings;
  if (!isProven && !hasSignature(request, body, source, secret, options.clock())) throw unproven();
  // A refusal would have the sender try again for hours, or give the webhook up for good.
  return enabled ? readAlerts(source, body) : [];
}

/** Whether it is a new firing. A resolved one is stored too, so that a late copy of it starts nothing. */
async function store(
  options: TriggerOptions,
  trigger: string,
  { facts, start, isResolved }: Alert,
): Promise<boolean> {
  const { episodes, firings, clock } = options;
  const fingerprint = digestOf(trigger, facts.fingerprint);
  if (start === undefined && isResolved) return episodes.end(fingerprint).then(() => false);
  const at = clock();
  const isNew = await firings.add({
    id: digestOf(fingerprint, start ?? (await episodes.current(fingerprint, at, QUIET_MS))),
    trigger,
    at,
    label: shorten(facts.name || facts.fingerprint, LABEL_LENGTH),
    fingerprint,
    outcome: isResolved ? 'resolved' : 'pending',
    expiresAt: forgottenAt(options),
    occasion: { facts: { type: 'alert', alert: facts } },
  });
  return isNew && !isResolved;
}
