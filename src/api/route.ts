import type { z } from 'zod';
import type { Json } from '../core/json.ts';
import type { Caller } from '../services/context.ts';
import type { Services } from '../services/index.ts';
import type { Locale } from '../text/translate.ts';

export interface Api {
  services: Services;
  /** Without a trailing slash. */
  publicUrl: string;
  /** For a request that asks for no language that we have. */
  locale: Locale;
}

/** How to word and link a reply. */
export interface Audience {
  locale: Locale;
  publicUrl: string;
}

interface Call<Body, Query> extends Audience {
  services: Services;
  /** In the project that the path names. */
  caller: Caller;
  body: Body;
  query: Query;
  param(name: string): string;
  header(name: string): string | undefined;
  /** The body as it was sent. */
  text(): string;
  /** What it says, but for the fields that only a reply has: what was read can be changed and sent back. */
  value(readOnly: readonly string[]): Promise<Json>;
}

export type Reply =
  | { json: unknown; status?: 200 | 201; etag?: number }
  | { text: string; type?: 'text/markdown' }
  /** Sent as it is read, one JSON value a line. */
  | { lines: AsyncIterable<unknown> };

/** A route is data, so that a description of the API can be made from it. */
export interface Route<Body = unknown, Query = unknown> {
  method: 'get' | 'put' | 'post' | 'delete';
  /** Under `/api/v1`, with `:name` for a parameter. */
  path: string;
  summary: string;
  body?: z.ZodType<Body>;
  /** The schema of a body that the service checks for itself, with more than a schema can say. */
  document?: z.ZodType;
  query?: z.ZodObject & z.ZodType<Query>;
  /** No reply means 204. */
  handle(call: Call<Body, Query>): Promise<Reply> | Promise<void>;
}

/** Gives a handler the types of its schemas. */
export function route<Body, Query>(declared: Route<Body, Query>): Route {
  return declared;
}

export const PROJECT = '/projects/:project';
