import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../core/json.ts';
import { type Problem, Refusal } from '../../core/refusal.ts';
import { quoted } from '../../definition/listed.ts';
import { agentOf, type TriggerSettings } from '../../definition/schema/trigger.ts';
import { normalSlug } from '../../definition/slug.ts';
import type { Outcome, PastFiring } from '../../store/firings.ts';
import { idIn } from '../../store/id-in.ts';
import type { TriggerRecord } from '../../store/triggers.ts';
import { msg } from '../../text/message.ts';
import { withSuggestion } from '../../text/nearest.ts';
import { admit, type Edit, editing } from '../audited.ts';
import type { Caller } from '../context.ts';
import { parseField, plainName } from '../names.ts';
import { forbidden } from '../rights.ts';
import { unfitToStart } from '../runs/start.ts';
import { channelWarnings } from './channels.ts';
import { parseTrigger, secretWarnings } from './check.ts';
import type { TriggerContext } from './context.ts';
import { tickAfter, ticksFrom } from './cron.ts';
import { targetOf } from './start.ts';

export { OUTCOMES } from '../../store/firings.ts';

export interface Trigger extends Omit<TriggerRecord, 'sealedSecret'> {
  /** The next three, of a schedule that is enabled. */
  nextTimes: number[];
  history: PastFiring[];
  counts: Partial<Record<Outcome, number>>;
}

export interface Triggers {
  list(caller: Caller, filter?: { runbook?: string }): Promise<Trigger[]>;
  get(caller: Caller, name: string): Promise<Trigger>;
  /** Replaces it whole, but for a secret that is left out. */
  put(caller: Caller, name: string, value: Json): Promise<{ trigger: Trigger; warnings: Problem[] }>;
  remove(caller: Caller, name: string): Promise<void>;
}

const HISTORY = { listed: 5, alone: 50 };

export function createTriggers(context: TriggerContext): Triggers {
  const { triggers, firings, clock } = context;

  async function describe({ sealedSecret: _, ...trigger }: TriggerRecord, length: number): Promise<Trigger> {
    const { id, settings, createdAt, nextTickAt } = trigger;
    const [history, counts] = await Promise.all([
      firings.history(id, createdAt, length),
      firings.tally(id, createdAt),
    ]);
    const nextTimes = settings.type === 'schedule' && nextTickAt ? ticksFrom(settings, nextTickAt, 3) : [];
    return { ...trigger, nextTimes, history, counts };
  }

  async function find(project: string, name: string): Promise<TriggerRecord> {
    const trigger = await triggers.get(idIn(project, name));
    if (trigger) return trigger;
    const names = (await triggers.list(project)).map((other) => other.name);
    throw new Refusal(
      'not_found',
      withSuggestion(msg('triggers.noSuchTrigger', { name: quoted(name) }), name, names),
    );
  }

  /** Refuses an editor where it takes an admin, and warns of a runbook that could not start today. */
  async function admitToRunbook(
    caller: Caller,
    byAdmin: boolean,
    slug: string | undefined,
  ): Promise<Problem[]> {
    if (slug === undefined) return [];
    const { graph, barredBy: connection } = await targetOf(
      context,
      { project: caller.project, byAdmin },
      slug,
    );
    if (connection) throw await forbidden(context, caller, msg('triggers.adminOnly', { slug, connection }));
    const runbook = graph.get(slug);
    const message = runbook && unfitToStart(runbook);
    return message ? [{ path: ['runbook'], message }] : [];
  }

  async function save(caller: Caller, edit: Edit, name: string, value: Json): Promise<Problem[]> {
    const { project, actor } = caller;
    const id = idIn(project, parseField('name', plainName, name));
    const before = await triggers.get(id);
    const given = await parseTrigger(context, project, value, before?.sealedSecret !== undefined);
    const { secret, ...settings } = { secret: undefined, ...given };
    const byAdmin = edit.role === 'admin';
    const warnings = [
      ...(await admitToRunbook(caller, byAdmin, settings.runbook)),
      ...secretWarnings(secret),
      ...channelWarnings(context, project, settings.channel),
    ];

    const keepsSecret = secret === undefined || (before && triggers.secretOf(before) === secret);
    const isSame = keepsSecret && JSON.stringify(before?.settings) === JSON.stringify(settings);
    // Saving it again as it is takes away no admin's say-so, but can give it.
    if (isSame && (before?.byAdmin || !byAdmin)) return warnings;
    const now = clock();
    const sealedSecret = secret === undefined ? before?.sealedSecret : triggers.seal(id, secret);
    const trigger = {
      id,
      project,
      name,
      settings,
      sealedSecret: settings.type === 'alert' ? sealedSecret : undefined,
      savedBy: actor.id,
      byAdmin,
      createdAt: before?.createdAt ?? now,
      updatedAt: now,
      nextTickAt: nextTickOf(settings, before, now),
    };
    const { type, enabled, runbook = null } = settings;
    const details = { type, enabled, runbook, agent: agentOf(settings) ?? null, new_secret: !keepsSecret };
    await edit.commit(details, () => triggers.put(trigger));
    return warnings;
  }

  return {
    async list(caller, { runbook } = {}) {
      await admit(context, caller, 'triggers');
      const all = await triggers.list(caller.project);
      const wanted = all.filter(({ settings }) => !runbook || settings.runbook === normalSlug(runbook));
      return Promise.all(wanted.map((trigger) => describe(trigger, HISTORY.listed)));
    },

    async get(caller, name) {
      await admit(context, caller, 'triggers');
      return describe(await find(caller.project, name), HISTORY.alone);
    },

    put: (caller, name, value) =>
      editing(context, caller, { action: 'trigger.save', target: name, right: 'edit' }, async (edit) => {
        const warnings = await save(caller, edit, name, value);
        return { trigger: await describe(await find(caller.project, name), HISTORY.alone), warnings };
      }),

    remove: (caller, name) =>
      editing(context, caller, { action: 'trigger.delete', target: name, right: 'edit' }, async (edit) => {
        const { id } = await find(caller.project, name);
        await edit.commit({}, () => triggers.remove(id));
      }),
  };
}

/** An edit that leaves the timetable alone keeps a tick that is just due. */
function nextTickOf(
  settings: TriggerSettings,
  before: TriggerRecord | undefined,
  now: number,
): number | undefined {
  if (settings.type !== 'schedule' || !settings.enabled) return undefined;
  const old = before?.settings.type === 'schedule' ? before.settings : undefined;
  const isSame = isDeepStrictEqual([old?.cron, old?.timezone], [settings.cron, settings.timezone]);
  return (isSame ? before?.nextTickAt : undefined) ?? tickAfter(settings, now);
}
