import { connectionChange } from '../../services/connections.ts';
import { pageJson } from '../json-values.ts';
import { problemJson } from '../problem.ts';
import { PROJECT, type Route, route } from '../route.ts';

const CONNECTION = `${PROJECT}/connections/:name`;
/** Not `header_names` or `secret_names`: saved without their values, a connection would lose them unnoticed. */
const READ_ONLY = ['name', 'warnings'];

export const CONNECTION_ROUTES: Route[] = [
  route({
    method: 'get',
    path: `${PROJECT}/connections`,
    summary: 'List connections',
    async handle({ services, caller }) {
      const items = Object.entries(await services.connections.list(caller));
      return { json: pageJson({ items }, ([name, connection]) => ({ name, ...connection })) };
    },
  }),
  route({
    method: 'get',
    path: CONNECTION,
    summary: 'Read a connection, without its secrets',
    handle: async ({ services, caller, param }) => ({
      json: { name: param('name'), ...(await services.connections.get(caller, param('name'))) },
    }),
  }),
  route({
    method: 'put',
    path: CONNECTION,
    summary: 'Save a connection; a header or secret that is null keeps its value, while the origin stays',
    document: connectionChange,
    async handle({ services, caller, param, value, locale }) {
      const { connection, warnings } = await services.connections.put(
        caller,
        param('name'),
        await value(READ_ONLY),
      );
      return {
        json: {
          name: param('name'),
          ...connection,
          warnings: warnings.map((warning) => problemJson(warning, locale)),
        },
      };
    },
  }),
  route({
    method: 'delete',
    path: CONNECTION,
    summary: 'Delete a connection that no active runbook uses',
    handle: ({ services, caller, param }) => services.connections.remove(caller, param('name')),
  }),
];
