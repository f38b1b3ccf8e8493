import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject, own } from '../core/json.ts';
import { type Problem, Refusal } from '../core/refusal.ts';
import { connectionProblems, connectionWarnings } from '../definition/aws/step-problems.ts';
import { headerNameFault } from '../definition/header-names.ts';
import { joined } from '../definition/listed.ts';
import { invalid, parseOrRefuse } from '../definition/problems.ts';
import {
  type ConnectionSummary,
  connection as connectionSchema,
  type HttpConnection,
} from '../definition/schema/connection.ts';
import { type ConnectionSummaries, summaryOf } from '../store/connections.ts';
import { msg } from '../text/message.ts';
import { withSuggestion } from '../text/nearest.ts';
import { admit, editing } from './audited.ts';
import type { Caller, Context } from './context.ts';
import { parseField, plainName } from './names.ts';
import { newProblems } from './runbooks/checking.ts';
import { type Graph, graphOf, reachIn } from './runbooks/graph.ts';
import { closeOutdated } from './runbooks/workers.ts';

export interface Connections {
  list(caller: Caller): Promise<ConnectionSummaries>;
  get(caller: Caller, name: string): Promise<ConnectionSummary>;
  /**
   * Replaces it whole, but a header or secret that is null keeps its stored value. Taking access away is
   * never refused; the warnings name the runbooks that needed it.
   */
  put(
    caller: Caller,
    name: string,
    value: Json,
  ): Promise<{ connection: ConnectionSummary; warnings: Problem[] }>;
  remove(caller: Caller, name: string): Promise<void>;
}

const [aws, http] = connectionSchema.options;
const { base_url: baseUrl, secrets } = http.shape;

/** What `put` takes. */
export const connectionChange = z.discriminatedUnion('type', [
  aws,
  http.extend({
    headers: z.record(z.string(), z.string().nullable()).default({}),
    secrets: z.record(secrets.unwrap().keyType, secrets.unwrap().valueType.nullable()).default({}),
  }),
]);

const HIDDEN_FIELDS = ['headers', 'secrets'] as const;
const HEADER_VALUE = /^[\t\x20-\x7e\xa0-\xff]*$/;

export function createConnections(context: Context): Connections {
  const { connections, runbooks } = context;

  async function list(caller: Caller): Promise<ConnectionSummaries> {
    await admit(context, caller, 'connections');
    return connections.summaries(caller.project);
  }

  async function surroundings(project: string): Promise<[ConnectionSummaries, Graph]> {
    return Promise.all([connections.summaries(project), runbooks.list(project).then(graphOf)]);
  }

  /** A kept value never follows a changed origin, or whoever can't read it could have it sent to them. */
  async function withKeptValues(project: string, name: string, value: Json): Promise<Json> {
    if (!isJsonObject(value) || value.type !== 'http') return value;
    const wanted = HIDDEN_FIELDS.flatMap((field) => {
      const given = value[field];
      const entries = isJsonObject(given) ? Object.entries(given) : [];
      return entries.flatMap(([key, each]) => (each === null ? [{ field, key }] : []));
    });
    if (wanted.length === 0) return value;

    const stored = await connections.reveal(project, name);
    const before = stored?.type === 'http' ? stored : undefined;
    const origin = before && new URL(before.base_url).origin;
    const address = parseField('base_url', baseUrl, value.base_url);
    const problems: Problem[] = [];
    const filled = structuredClone(value);
    for (const { field, key } of wanted) {
      const path = [field, key];
      const kept = before && own(before[field], key);
      if (kept === undefined) problems.push({ path, message: msg('services.nothingToKeep') });
      else if (new URL(address).origin !== origin)
        problems.push({ path, message: msg('services.keptForOtherOrigin', { origin: String(origin) }) });
      else (filled[field] as JsonObject)[key] = kept;
    }
    if (problems.length > 0) throw invalid(problems);
    return filled;
  }

  return {
    list,
    get: async (caller, name) => find(await list(caller), name),

    put: (caller, name, value) =>
      editing(
        context,
        caller,
        { action: 'connection.save', target: name, right: 'administer' },
        async (edit) => {
          parseField('name', plainName, name);
          const given = parseOrRefuse(connectionSchema, await withKeptValues(caller.project, name, value));
          const problems = given.type === 'aws' ? connectionProblems(given) : httpProblems(given);
          if (problems.length > 0) throw invalid(problems);

          const [before, graph] = await surroundings(caller.project);
          if ((own(before, name) ?? given).type !== given.type) assertUnused(graph, name);
          const connection = summaryOf(given);
          await edit.commit({ ...connection }, () => connections.put(caller.project, name, given));
          const after = { ...before, [name]: connection };
          await closeOutdated(context, caller, graph, after);
          const users = [...graph.values()].filter((runbook) => runbook.connections.includes(name));
          const broken = users.map((runbook) =>
            newProblems(context, runbook, { connections: before }, { connections: after }),
          );
          const idle = given.type === 'aws' ? connectionWarnings(given) : [];
          return { connection, warnings: [...idle, ...(await Promise.all(broken)).flat()] };
        },
      ),

    remove: (caller, name) =>
      editing(
        context,
        caller,
        { action: 'connection.delete', target: name, right: 'administer' },
        async (edit) => {
          const [existing, graph] = await surroundings(caller.project);
          find(existing, name);
          assertUnused(graph, name);
          await edit.commit({}, () => connections.remove(caller.project, name));
        },
      ),
  };
}

function find(connections: ConnectionSummaries, name: string): ConnectionSummary {
  const connection = own(connections, name);
  if (connection) return connection;
  throw new Refusal(
    'not_found',
    withSuggestion(msg('services.noSuchConnection', { name }), name, Object.keys(connections)),
  );
}

function assertUnused(graph: Graph, name: string): void {
  const users = [...graph.values()].filter(
    ({ slug, status }) => status === 'active' && reachIn(graph, slug).connections.includes(name),
  );
  if (users.length === 0) return;
  throw new Refusal(
    'conflict',
    msg('services.connectionInUse', { name, runbooks: joined(users.map(({ slug }) => slug)) }),
  );
}

function httpProblems({ base_url, headers }: HttpConnection): Problem[] {
  const { username, password, search, hash } = new URL(base_url);
  // Every member can read the address, so nothing that may be a secret belongs in it.
  const problems: Problem[] =
    username || password || search || hash
      ? [{ path: ['base_url'], message: msg('services.baseUrlExtras') }]
      : [];
  for (const [name, value] of Object.entries(headers)) {
    const message =
      headerNameFault(name) ?? (HEADER_VALUE.test(value) ? undefined : msg('services.badHeaderValue'));
    if (message) problems.push({ path: ['headers', name], message });
  }
  return problems;
}
