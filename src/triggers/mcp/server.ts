import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Request, Response } from 'express';
import { z } from 'zod';
import type { JsonObject } from '../../core/json.ts';
import { Refusal } from '../../core/refusal.ts';
import { type Desk, PROPOSAL_LIMITS } from '../../services/agents/desk.ts';
import { type MessageKey, msg } from '../../text/message.ts';
import { translate } from '../../text/translate.ts';
import type { TriggerOptions } from '../options.ts';
import { proposalJson, runbookJson, summaryJson } from './replies.ts';

/** Of the tools, not of the product. */
const VERSION = '1';

export async function serveMcp(
  options: TriggerOptions,
  desk: Desk,
  request: Request,
  response: Response,
): Promise<void> {
  const server = createServer(options, desk);
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  response.on('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, request.body);
}

function createServer(options: TriggerOptions, desk: Desk): McpServer {
  const { locale, log } = options;
  const text = (key: MessageKey): string => translate(msg(key), locale);
  const server = new McpServer(
    { name: 'runbook-bot', version: VERSION },
    { instructions: text('agents.instructions') },
  );
  const annotations = { readOnlyHint: true };
  const name = z.string().max(200);

  async function answer(work: Promise<object>): Promise<CallToolResult> {
    try {
      const value = await work;
      return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } };
    } catch (err) {
      if (!(err instanceof Refusal)) log.error({ err }, "An agent's request failed");
      const reason = err instanceof Refusal ? err.reason : msg('api.internalFault');
      return { content: [{ type: 'text', text: translate(reason, locale) }], isError: true };
    }
  }

  server.registerTool('list_runbooks', { description: text('agents.toolList'), annotations }, () =>
    answer(desk.runbooks().then((runbooks) => ({ runbooks: runbooks.map(summaryJson) }))),
  );
  server.registerTool(
    'get_runbook',
    { description: text('agents.toolGet'), inputSchema: z.strictObject({ runbook: name }), annotations },
    ({ runbook }) => answer(desk.runbook(runbook).then(runbookJson)),
  );
  server.registerTool(
    'propose_run',
    {
      description: text('agents.toolPropose'),
      inputSchema: z.strictObject({
        runbook: name,
        inputs: z.record(z.string(), z.unknown()).default({}),
        reason: z.string().trim().min(1).max(PROPOSAL_LIMITS.reasonLength),
        incident: name.optional(),
      }),
      annotations: { destructiveHint: false },
    },
    ({ inputs, ...rest }) =>
      answer(
        desk
          .propose({ ...rest, inputs: inputs as JsonObject })
          .then((proposal) => proposalJson(options, proposal)),
      ),
  );
  server.registerTool(
    'get_proposal',
    { description: text('agents.toolFollow'), inputSchema: z.strictObject({ id: name }), annotations },
    ({ id }) =>
      answer(desk.follow(id).then(({ proposal, started }) => proposalJson(options, proposal, started))),
  );
  return server;
}
