import { z } from 'zod';
import { trigger as triggerSchema } from '../../definition/schema/trigger.ts';
import { runUrl } from '../../services/links.ts';
import type { Trigger } from '../../services/triggers/index.ts';
import { pageJson, textJson, timeJson } from '../json-values.ts';
import { problemJson } from '../problem.ts';
import { type Audience, PROJECT, type Route, route } from '../route.ts';

const TRIGGER = `${PROJECT}/triggers/:name`;
const READ_ONLY = [
  'name',
  'hook_url',
  'next_times',
  'saved_by',
  'updated_at',
  'counts',
  'held_back',
  'history',
  'warnings',
];

export const byRunbook = z.strictObject({ runbook: z.string().optional() });

function triggerJson(trigger: Trigger, { locale, publicUrl }: Audience): object {
  const { project, name, settings, counts } = trigger;
  const hook = `${publicUrl}/api/v1/projects/${encodeURIComponent(project)}/hooks/${encodeURIComponent(name)}`;
  return {
    name,
    ...settings,
    hook_url: settings.type === 'alert' ? hook : undefined,
    next_times: settings.type === 'schedule' ? trigger.nextTimes.map(timeJson) : undefined,
    saved_by: trigger.savedBy,
    updated_at: timeJson(trigger.updatedAt),
    counts,
    held_back: (counts.held_by_cooldown ?? 0) + (counts.held_by_rate ?? 0),
    history: trigger.history.map(({ at, label, outcome, reason, run }) => ({
      at: timeJson(at),
      label,
      outcome,
      reason: textJson(reason, locale),
      run: run ? { ...run, url: runUrl(publicUrl, { project, id: run.id }) } : null,
    })),
  };
}

export const TRIGGER_ROUTES: Route[] = [
  route({
    method: 'get',
    path: `${PROJECT}/triggers`,
    summary: 'List triggers, or those of one runbook',
    query: byRunbook,
    async handle(call) {
      const items = await call.services.triggers.list(call.caller, call.query);
      return { json: pageJson({ items }, (trigger) => triggerJson(trigger, call)) };
    },
  }),
  route({
    method: 'get',
    path: TRIGGER,
    summary: 'Read a trigger and what came of it, without its secret',
    handle: async (call) => ({
      json: triggerJson(await call.services.triggers.get(call.caller, call.param('name')), call),
    }),
  }),
  route({
    method: 'put',
    path: TRIGGER,
    summary: 'Save a trigger',
    document: triggerSchema,
    async handle(call) {
      const { trigger, warnings } = await call.services.triggers.put(
        call.caller,
        call.param('name'),
        await call.value(READ_ONLY),
      );
      return {
        json: {
          ...triggerJson(trigger, call),
          warnings: warnings.map((warning) => problemJson(warning, call.locale)),
        },
      };
    },
  }),
  route({
    method: 'delete',
    path: TRIGGER,
    summary: 'Delete a trigger',
    handle: ({ services, caller, param }) => services.triggers.remove(caller, param('name')),
  }),
];
