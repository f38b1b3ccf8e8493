import { z } from 'zod';
import { jsonObject, orLeftEmpty } from '../../definition/schema/values.ts';
import { cleanupSteps, mainSteps } from '../../engine/plan.ts';
import { RUN_STATUSES } from '../../engine/run-state.ts';
import { ACTIONS } from '../../engine/step-state.ts';
import { timelineMarkdown } from '../../views/timeline/index.ts';
import { pageJson, paging } from '../json-values.ts';
import { PROJECT, type Route, route } from '../route.ts';
import { logLineJson, runJson, runRowJson, viewContextOf } from '../run-json.ts';
import { runViewJson } from '../run-view.ts';

const RUN = `${PROJECT}/runs/:run`;

export const RUN_ROUTES: Route[] = [
  route({
    method: 'post',
    path: `${PROJECT}/runbooks/:slug/runs`,
    summary: 'Start a run',
    body: z.strictObject({ mode: z.enum(['live', 'test']), inputs: orLeftEmpty(jsonObject.optional()) }),
    async handle({ services, caller, param, header, body, ...audience }) {
      const request = { ...body, idempotencyKey: header('idempotency-key') };
      const { isNew, ...pinned } = await services.runs.start(caller, param('slug'), request);
      const family = isNew
        ? { ...pinned, children: [] }
        : await services.runs.get(caller, pinned.run.header.id);
      return { status: isNew ? 201 : 200, json: runJson(family, audience) };
    },
  }),
  route({
    method: 'get',
    path: `${PROJECT}/runs`,
    summary: 'List runs, newest first',
    query: paging.extend({
      runbook: z.string().optional(),
      status: z.array(z.enum(RUN_STATUSES)).optional(),
      branches: z.stringbool().optional(),
    }),
    async handle({ services, caller, query: { status, ...query }, ...audience }) {
      const page = await services.runs.list(caller, { ...query, statuses: status });
      return { json: pageJson(page, (row) => runRowJson(row, audience)) };
    },
  }),
  route({
    method: 'get',
    path: `${PROJECT}/waiting`,
    summary: 'List the runs that wait for you',
    query: paging.pick({ limit: true }),
    async handle({ services, caller, query, ...audience }) {
      const items = await services.runs.waitingFor(caller, query.limit);
      return { json: pageJson({ items }, (family) => runJson(family, audience)) };
    },
  }),
  route({
    method: 'get',
    path: RUN,
    summary: 'Read a run, by its id or number',
    handle: async ({ services, caller, param, ...audience }) => ({
      json: runJson(await services.runs.get(caller, param('run')), audience),
    }),
  }),
  route({
    method: 'get',
    path: `${RUN}/view`,
    summary: 'Read a run, with what you may do to it now',
    handle: async ({ services, caller, param, ...audience }) => ({
      json: runViewJson(await services.runs.outlook(caller, param('run')), audience),
    }),
  }),
  route({
    method: 'get',
    path: `${RUN}/steps`,
    summary: "Read a run's steps as they were defined when it started",
    async handle({ services, caller, param }) {
      const pinned = await services.runs.get(caller, param('run'));
      return { json: { steps: mainSteps(pinned), finally: cleanupSteps(pinned) } };
    },
  }),
  route({
    method: 'get',
    path: `${RUN}/acts`,
    summary: 'List what people did to a run and its children',
    async handle({ services, caller, param, locale }) {
      const { lines } = await services.runs.timeline(caller, param('run'));
      return { json: pageJson({ items: lines.filter(({ by }) => by) }, (line) => logLineJson(line, locale)) };
    },
  }),
  route({
    method: 'post',
    path: `${RUN}/actions`,
    summary: 'Approve, reject, answer, retry, skip or cancel',
    body: z.strictObject({
      action: z.enum(ACTIONS),
      step: orLeftEmpty(z.string().max(200).optional()),
      attempt: orLeftEmpty(z.int().min(0).optional()),
      comment: orLeftEmpty(z.string().optional()),
      answers: orLeftEmpty(jsonObject.optional()),
      abandon: orLeftEmpty(z.boolean().optional()),
    }),
    handle: async ({ services, caller, param, body, ...audience }) => ({
      json: runJson(await services.runs.act(caller, param('run'), body), audience),
    }),
  }),
  route({
    method: 'get',
    path: `${RUN}/logs`,
    summary: 'Read every attempt and round of a run and its children',
    query: z.strictObject({ step: z.string().max(200).optional() }),
    async handle({ services, caller, param, query, locale }) {
      const log = await services.runs.logs(caller, param('run'), query.step);
      async function* lines(): AsyncGenerator<object> {
        for await (const line of log) yield logLineJson(line, locale);
      }
      return { lines: lines() };
    },
  }),
  route({
    method: 'get',
    path: `${RUN}/timeline`,
    summary: "Read a run's timeline as Markdown, for a post-mortem",
    async handle({ services, caller, param, ...audience }) {
      const story = await services.runs.timeline(caller, param('run'));
      const view = viewContextOf(audience, story.run.updatedAt);
      return { text: timelineMarkdown(story, view), type: 'text/markdown' };
    },
  }),
];
