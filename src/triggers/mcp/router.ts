import { promisify } from 'node:util';
import express, { Router } from 'express';
import { LIMITS } from '../../definition/limits.ts';
import { openDesk } from '../../services/agents/desk.ts';
import { bearerOf } from '../alerts/proof.ts';
import type { TriggerOptions } from '../options.ts';

const readJson = promisify(express.json({ limit: LIMITS.fileBytes }));

/** Stateless, so any process can answer any request. The SDK is loaded when the first agent calls. */
export function mcpRouter(options: TriggerOptions): Router {
  return Router().all('/mcp', async (request, response) => {
    const desk = await openDesk(options, bearerOf(request) ?? '');
    if (request.method !== 'POST') return void response.status(405).set('Allow', 'POST').end();
    await readJson(request, response);
    const { serveMcp } = await import('./server.ts');
    await serveMcp(options, desk, request, response);
  });
}
