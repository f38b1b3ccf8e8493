import { type Json, own } from '../core/json.ts';
import { type Problem, Refusal } from '../core/refusal.ts';
import { connectionProblems } from '../definition/aws/step-problems.ts';
import { headerNameFault } from '../definition/header-names.ts';
import { joined } from '../definition/listed.ts';
import { invalid, parseOrRefuse } from '../definition/problems.ts';
import {
  type ConnectionSummary,
  connection as connectionSchema,
  type HttpConnection,
} from '../definition/schema/connection.ts';
import type { ConnectionSummaries } from '../store/connections.ts';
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
  /** Replaces it whole. Taking access away is never refused; the warnings name the runbooks that needed it. */
  put(
    caller: Caller,
    name: string,
    value: Json,
  ): Promise<{ connection: ConnectionSummary; warnings: Problem[] }>;
  remove(caller: Caller, name: string): Promise<void>;
}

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
          const given = parseOrRefuse(connectionSchema, value);
          const problems = given.type === 'aws' ? connectionProblems(given) : httpProblems(given);
          if (problems.length > 0) throw invalid(problems);

          const [before, graph] = await surroundings(caller.project);
          if ((own(before, name) ?? given).type !== given.type) assertUnused(graph, name);
          const connection = await connections.put(caller.project, name, given);
          await edit.record({ ...connection });
          const after = { ...before, [name]: connection };
          await closeOutdated(context, caller, graph, after);
          const users = [...graph.values()].filter((runbook) => runbook.connections.includes(name));
          const broken = users.map((runbook) =>
            newProblems(context, runbook, { connections: before }, { connections: after }),
          );
          return { connection, warnings: (await Promise.all(broken)).flat() };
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
          await connections.remove(caller.project, name);
          await edit.record();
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
