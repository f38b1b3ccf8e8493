import type { z } from 'zod';
import { isJsonObject, type Json, type JsonObject } from '../../core/json.ts';
import type { Problem } from '../../core/refusal.ts';
import { isTemplated } from '../../definition/aws/templated.ts';
import { checkGivenInputs } from '../../definition/checks/given-inputs.ts';
import { invalid, problemsOf, safeParse } from '../../definition/problems.ts';
import type { Inputs } from '../../definition/schema/input.ts';
import { runbookName, trigger } from '../../definition/schema/trigger.ts';
import { structureProblems } from '../../definition/structure.ts';
import { idIn } from '../../store/id-in.ts';
import { msg } from '../../text/message.ts';
import { noSuchAgent } from '../agents/find.ts';
import { noSuchRunbook } from '../runbooks/graph.ts';
import { channelProblems } from './channels.ts';
import type { TriggerContext } from './context.ts';
import { cronProblems, zoneProblems } from './cron.ts';
import { sourceProblems, templatesIn } from './expressions.ts';

/** The little that a check looks up. The stores can answer it, and so can a folder of files. */
export interface TriggerLookups extends Pick<TriggerContext, 'clock' | 'chatServices'> {
  runbooks: {
    get(project: string, slug: string): Promise<{ versionId: string } | undefined>;
    slugs(project: string): Promise<string[]>;
  };
  versions: { get(id: string): Promise<{ definition: { inputs: Inputs } }> };
  agents: {
    get(id: string): Promise<{ settings: { webhook_url?: string } } | undefined>;
    list(project: string): Promise<{ name: string }[]>;
  };
}

const SAFE_SECRET_LENGTH = 16;

/** Reads a document by its schema, and refuses with all that the schema and `moreProblems` find. */
export async function parseWhole<Schema extends z.ZodType>(
  schema: Schema,
  value: Json,
  moreProblems: (fields: JsonObject) => Promise<Problem[]>,
): Promise<z.output<Schema>> {
  const unsafe = structureProblems(value);
  if (unsafe.length > 0) throw invalid(unsafe);
  const parsed = safeParse(schema, value);
  const first = parsed.success ? [] : problemsOf(parsed.error, value);
  const damaged = new Set(first.map(({ path }) => String(path)));
  const more = isJsonObject(value) ? await moreProblems(value) : [];
  const problems = [...first, ...more.filter(({ path }) => !damaged.has(String(path)))];
  if (!parsed.success || problems.length > 0) throw invalid(problems);
  return parsed.data;
}

/** A field as text, whether or not the schema will take it. */
export function textIn(value: Json | undefined): string | undefined {
  return value === undefined || typeof value === 'object' ? undefined : String(value).trim();
}

export function secretWarnings(secret: string | undefined): Problem[] {
  if (secret === undefined || secret.length >= SAFE_SECRET_LENGTH) return [];
  return [{ path: ['secret'], message: msg('triggers.shortSecret', { length: SAFE_SECRET_LENGTH }) }];
}

export function parseTrigger(
  context: TriggerLookups,
  project: string,
  value: Json,
  hasSecret: boolean,
): Promise<z.output<typeof trigger>> {
  return parseWhole(trigger, value, async (fields) => {
    const { type } = fields;
    if (type !== 'incident_channel' && type !== 'alert' && type !== 'schedule') return [];
    const inputs = isJsonObject(fields.inputs) ? fields.inputs : {};
    return [
      ...(type === 'schedule' ? scheduleProblems(fields, context.clock()) : []),
      ...(type === 'alert' ? alertProblems(fields, hasSecret) : []),
      ...(await targetProblems(context, project, fields, inputs)),
      ...templatesIn(inputs, ['inputs']).flatMap((source) => sourceProblems(type, source)),
      ...channelProblems(context, project, textIn(fields.channel)),
    ];
  });
}

function scheduleProblems({ cron, timezone }: JsonObject, now: number): Problem[] {
  return [...cronProblems(textIn(cron) ?? '', now), ...zoneProblems(textIn(timezone) ?? 'UTC')];
}

function alertProblems({ secret, when }: JsonObject, hasSecret: boolean): Problem[] {
  const text = textIn(when) ?? 'true';
  return [
    ...(hasSecret || textIn(secret) ? [] : [{ path: ['secret'], message: msg('triggers.needsSecret') }]),
    ...sourceProblems('alert', { kind: 'expression', path: ['when'], text }),
  ];
}

async function targetProblems(
  context: TriggerLookups,
  project: string,
  fields: JsonObject,
  inputs: JsonObject,
): Promise<Problem[]> {
  const [slug, agent] = [runbookName.safeParse(fields.runbook).data, textIn(fields.agent)];
  if (slug === undefined && agent === undefined)
    return [{ path: ['runbook'], message: msg('triggers.needsTarget') }];
  if (slug === undefined) return agentProblems(context, project, agent ?? '');
  const both = agent === undefined ? [] : [{ path: ['agent'], message: msg('triggers.bothTargets') }];
  return [...both, ...(await runbookProblems(context, project, slug, inputs))];
}

async function agentProblems(context: TriggerLookups, project: string, name: string): Promise<Problem[]> {
  const agent = await context.agents.get(idIn(project, name));
  if (agent?.settings.webhook_url) return [];
  const message = agent
    ? msg('agents.noWebhook', { name })
    : (await noSuchAgent(context, project, name)).reason;
  return [{ path: ['agent'], message }];
}

async function runbookProblems(
  context: TriggerLookups,
  project: string,
  slug: string,
  given: JsonObject,
): Promise<Problem[]> {
  const runbook = await context.runbooks.get(project, slug);
  if (!runbook) return [{ path: ['runbook'], message: (await noSuchRunbook(context, project, slug)).reason }];
  const { inputs } = (await context.versions.get(runbook.versionId)).definition;
  const templates = templatesIn(given, []).filter(({ text }) => isTemplated(text));
  return [...checkGivenInputs(inputs, given, new Set(templates.map(({ path }) => path[0])))];
}
