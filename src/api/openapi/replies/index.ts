import { z } from 'zod';
import { PROJECT } from '../../route.ts';
import { inbox, preferences } from './inbox.ts';
import { agent, connection, savedConnection, trigger } from './integrations.ts';
import { auditEntry, me, member, membership, project, token } from './people.ts';
import { runbook, runbookPage, savedRunbook, version, versionSummary } from './runbooks.ts';
import { logLine, pinnedSteps, run, runRow, runView } from './runs.ts';
import { count, page, warnings } from './values.ts';

export interface Success {
  /** `[200]` if left out, or `[204]` without a schema. */
  statuses?: number[];
  /** Of one line, for `application/x-ndjson`. */
  schema?: z.ZodType;
  /** JSON if left out. */
  type?: 'text/plain' | 'text/markdown' | 'application/x-ndjson';
  header?: 'ETag' | 'Set-Cookie';
}

const RUNBOOK = `${PROJECT}/runbooks/:slug`;
const RUN = `${PROJECT}/runs/:run`;
const NOTHING: Success = {};
const tagged: Success = { schema: runbook, header: 'ETag' };
const saved: Success = { schema: savedRunbook, header: 'ETag' };
const shownOnce = z.string().describe('It is never shown again.');

/** What each call answers when it succeeds, by its method and path. */
export const REPLIES: Readonly<Record<string, Success>> = {
  'get /openapi.json': { schema: z.looseObject({ openapi: z.string() }) },
  'post /session': { statuses: [201], schema: me, header: 'Set-Cookie' },
  'delete /session': NOTHING,
  'get /me': { schema: me },
  'get /me/preferences': { schema: preferences },
  'put /me/preferences': { schema: preferences },
  'get /inbox': { schema: inbox },
  'post /inbox/read': { schema: z.object({ unread: count }) },

  [`get ${PROJECT}/runbooks`]: { schema: runbookPage },
  [`get ${RUNBOOK}`]: tagged,
  [`put ${RUNBOOK}`]: { ...saved, statuses: [200, 201] },
  [`delete ${RUNBOOK}`]: NOTHING,
  [`put ${RUNBOOK}/status`]: tagged,
  [`put ${RUNBOOK}/workers`]: tagged,
  [`put ${RUNBOOK}/protected`]: tagged,
  [`post ${RUNBOOK}/duplicate`]: { ...saved, statuses: [201] },
  [`get ${RUNBOOK}/versions`]: { schema: page(versionSummary) },
  [`get ${RUNBOOK}/versions/:version`]: { schema: version },
  [`get ${RUNBOOK}/versions/:version/diff`]: { schema: z.string(), type: 'text/plain' },
  [`post ${RUNBOOK}/versions/:version/restore`]: saved,

  [`post ${RUNBOOK}/runs`]: { statuses: [200, 201], schema: run },
  [`get ${PROJECT}/runs`]: { schema: page(runRow) },
  [`get ${PROJECT}/waiting`]: { schema: page(run) },
  [`get ${RUN}`]: { schema: run },
  [`get ${RUN}/view`]: { schema: runView },
  [`get ${RUN}/steps`]: { schema: pinnedSteps },
  [`get ${RUN}/acts`]: { schema: page(logLine) },
  [`post ${RUN}/actions`]: { schema: run },
  [`get ${RUN}/logs`]: { schema: logLine, type: 'application/x-ndjson' },
  [`get ${RUN}/timeline`]: { schema: z.string(), type: 'text/markdown' },

  [`get ${PROJECT}/members`]: { schema: page(member) },
  [`get ${PROJECT}/members/:email`]: { schema: member },
  [`put ${PROJECT}/members/:email`]: { schema: member },
  [`delete ${PROJECT}/members/:email`]: NOTHING,
  [`get ${PROJECT}/tokens`]: { schema: page(token) },
  [`post ${PROJECT}/tokens`]: { statuses: [201], schema: token.extend({ token: shownOnce }) },
  [`delete ${PROJECT}/tokens/:id`]: NOTHING,

  [`get ${PROJECT}/connections`]: { schema: page(connection) },
  [`get ${PROJECT}/connections/:name`]: { schema: connection },
  [`put ${PROJECT}/connections/:name`]: { schema: savedConnection },
  [`delete ${PROJECT}/connections/:name`]: NOTHING,

  [`get ${PROJECT}/triggers`]: { schema: page(trigger) },
  [`get ${PROJECT}/triggers/:name`]: { schema: trigger },
  [`put ${PROJECT}/triggers/:name`]: { schema: trigger.extend({ warnings }) },
  [`delete ${PROJECT}/triggers/:name`]: NOTHING,
  [`post ${PROJECT}/hooks/:trigger`]: {
    statuses: [202],
    schema: z.object({ accepted: count, ignored: count }),
  },

  [`get ${PROJECT}/agents`]: { schema: page(agent) },
  [`get ${PROJECT}/agents/:name`]: { schema: agent },
  [`put ${PROJECT}/agents/:name`]: { schema: agent.extend({ token: shownOnce.optional(), warnings }) },
  [`post ${PROJECT}/agents/:name/token`]: { schema: z.object({ token: shownOnce }) },
  [`delete ${PROJECT}/agents/:name`]: NOTHING,

  'get /projects': { schema: page(membership) },
  'post /projects': { statuses: [201], schema: project },
  [`get ${PROJECT}`]: { schema: project },
  [`put ${PROJECT}/default-role`]: NOTHING,
  [`put ${PROJECT}/channels/:service/:id`]: NOTHING,
  [`delete ${PROJECT}/channels/:service/:id`]: NOTHING,
  [`get ${PROJECT}/audit`]: { schema: page(auditEntry) },
};
