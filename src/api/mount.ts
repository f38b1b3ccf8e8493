import { pipeline } from 'node:stream/promises';
import type { RequestHandler, Response } from 'express';
import { isJsonObject } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import type { ReadDocument } from '../definition/read.ts';
import { normalSlug } from '../definition/slug.ts';
import { documentOf, located, parseBody, textOf } from './body.ts';
import { callerOf } from './identity.ts';
import { localeFor } from './problem.ts';
import { parseQuery } from './query.ts';
import type { Api, Reply, Route } from './route.ts';

export function handlerOf(route: Route, { services, publicUrl, locale }: Api): RequestHandler {
  return async (request, response) => {
    const param = (name: string): string => String(request.params[name] ?? '');
    const visitor = callerOf(response);
    const caller = { ...visitor, project: normalSlug(param('project')) || visitor.project };

    /** No service hears of a request that can't be read, so it is put on the record from here. */
    async function read<Value>(parse: () => Value): Promise<Value> {
      try {
        return parse();
      } catch (error) {
        if (route.method === 'get' || !(error instanceof Refusal)) throw error;
        return services.audit.turnAway(caller, `${request.method} ${request.path}`, error);
      }
    }

    const given = await read(() => ({
      query: parseQuery(route.query, request),
      body: route.body && parseBody(route.body, request),
    }));
    let document: ReadDocument | undefined;
    const reply = await route
      .handle({
        ...given,
        services,
        publicUrl,
        locale: localeFor(request, locale),
        caller,
        param,
        header: (name) => request.get(name),
        text: () => textOf(request),
        async value(readOnly) {
          document = await read(() => documentOf(request));
          const { value } = document;
          if (!isJsonObject(value)) return value;
          return Object.fromEntries(Object.entries(value).filter(([field]) => !readOnly.includes(field)));
        },
      })
      .catch((error: unknown) => {
        throw located(error, document);
      });
    if (reply) await send(response, reply);
    else response.status(204).end();
  };
}

async function send(response: Response, reply: Reply): Promise<void> {
  if ('text' in reply) response.type(reply.type ?? 'text/plain').send(reply.text);
  else if ('json' in reply) {
    if (reply.etag !== undefined) response.set('ETag', `"${reply.etag}"`);
    // Not `json()`: it would answer 304 by that tag, though a runbook's status and figures change within a version.
    response
      .status(reply.status ?? 200)
      .type('json')
      .end(JSON.stringify(reply.json));
  } else {
    await pipeline(asLines(reply.lines), response.type('application/x-ndjson')).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
      },
    );
  }
}

async function* asLines(values: AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const value of values) yield `${JSON.stringify(value)}\n`;
}
