// DBOS at its plainest and fastest: no framework, queue, tracing, sign-in, rights or audit.
import { createServer } from 'node:http';
import { DBOS } from '@dbos-inc/dbos-sdk';
import { Agent } from 'undici';

const { DATABASE_URL, TARGET, PORT } = process.env;
const agent = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** By the same call of the same client as the bot's `http` step, and keeping the same things. */
function get(path) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    let head;
    agent.dispatch(
      { origin: TARGET, path, method: 'GET' },
      {
        onRequestStart() {},
        onResponseStart(_, status, headers) {
          head = { status, headers };
        },
        onResponseData: (_, chunk) => chunks.push(chunk),
        onResponseEnd: () => resolve({ ...head, body: JSON.parse(Buffer.concat(chunks)) }),
        onResponseError: (_, error) => reject(error),
      },
    );
  });
}

const step = DBOS.registerStep(get, { name: 'get' });
const define = (name, body) => DBOS.registerWorkflow(body, { name });
const workflows = {
  ten: define('ten', async () => {
    for (let count = 0; count < 10; count += 1) await step('/step');
  }),
  one: define('one', async () => {
    await step('/step');
  }),
  gated: define('gated', async () => {
    await DBOS.recv('approval', 600);
    await step('/step');
  }),
};

const routes = {
  start: async (name) => ({ id: (await DBOS.startWorkflow(workflows[name])()).workflowID }),
  approve: (id) => DBOS.send(id, true, 'approval'),
  any: async (status) =>
    (await DBOS.listWorkflows({ status, limit: 1, loadInput: false, loadOutput: false })).length > 0,
};

DBOS.setConfig({ name: 'peer', systemDatabaseUrl: DATABASE_URL, logLevel: 'error' });
await DBOS.launch();
createServer({ keepAliveTimeout: 65_000 }, async (request, response) => {
  const [, route, argument] = request.url.split('/');
  const result = await routes[route](argument);
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result ?? null));
}).listen(PORT, '127.0.0.1');
